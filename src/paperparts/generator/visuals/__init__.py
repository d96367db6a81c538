"""Makers of figures, tables, formulas and listings."""
