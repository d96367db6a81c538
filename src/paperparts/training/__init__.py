"""Training: one loop for every model. The only package that imports torch."""
