"""Rows of a page to running text."""
