"""From parsed papers to a figure dataset, after Paper2Fig100k."""
