"""Pages that are only pixels. Their ink gives the geometry, and a reader gives the characters."""
