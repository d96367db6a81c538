"""Training MDT."""
