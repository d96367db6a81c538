"""Papers and their metadata from arXiv."""
