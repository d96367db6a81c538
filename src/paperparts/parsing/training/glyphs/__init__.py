"""Training the glyph model."""
