"""The cells of a table, from its lines and rules."""
