"""Who wrote a paper, and where it was published."""
