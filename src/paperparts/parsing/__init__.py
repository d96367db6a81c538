"""Papers to documents."""
