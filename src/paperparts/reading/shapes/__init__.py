"""Characters by their shape, for the fonts that do not say what they draw, or say it wrongly."""
