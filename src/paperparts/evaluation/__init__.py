"""Scores against labelled pages."""
