"""Figure datasets: one kind of row, and a module for each format that stores it."""
