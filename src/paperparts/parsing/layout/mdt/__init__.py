"""MDT: a Cascade R-CNN on page images that also knows a page's place in its paper, and the words in each box."""
