"""The marks that start a list's item, number an equation or call a note.

The line model's cues are made of them, so a change of meaning needs a new FEATURE_VERSION.
"""

import re

NOTE_SYMBOLS = "*∗†‡§¶⋆"
BULLETS = "•◦▪■●○‣▷►∙—\ufffd"
BULLETS_IF_ALONE = "·*∗–−-"  # before a letter or a digit, they are signs
ORDINAL = r"(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,4})"
EQUATION_NUMBER = r"\(((?:[A-Z]\.?|[IVX]{2,4}\.)?\d{1,3}(?:\.\d{1,3})*[a-z]?)\)"  # its group is without the brackets

BULLET = re.compile(rf"[{BULLETS}]\s?|[{BULLETS_IF_ALONE}]\s")  # a list item's text keeps it
ENUMERATOR = re.compile(rf"(\(?({ORDINAL}|[A-Z]{{1,2}}\d)[.)]|\[\d{{1,3}}\])\s")
