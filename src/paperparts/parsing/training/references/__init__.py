"""Train the tagger that finds the fields of a reference."""
