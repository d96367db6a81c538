"""The data that passes between stages, and the geometry that they share."""
