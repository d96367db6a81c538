"""Mathematics as LaTeX, rebuilt from the places and sizes of its glyphs."""
