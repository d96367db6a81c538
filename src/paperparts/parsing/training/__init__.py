"""Training the parser's models."""
