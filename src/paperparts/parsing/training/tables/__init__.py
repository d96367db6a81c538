"""Train the table model on tables that are set for the purpose, so that every cell is known."""
