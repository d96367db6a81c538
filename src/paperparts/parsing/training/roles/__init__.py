"""Training the role model."""
