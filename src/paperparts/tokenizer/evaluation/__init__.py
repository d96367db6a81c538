"""Scoring tokenizers, beside ordinary codecs."""
