"""DLAgen: synthetic LaTeX papers with exact layout labels."""
