"""Training the line model."""
