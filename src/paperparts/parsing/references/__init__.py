"""The reference list, and the citations that point into it."""
