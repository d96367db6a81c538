"""Where the parts of a page are, and of which class."""
