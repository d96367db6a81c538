"""Distances between pictures, as frozen networks see them. They are both losses and metrics."""
