"""Input files to page content. The only package that imports PDFium."""
