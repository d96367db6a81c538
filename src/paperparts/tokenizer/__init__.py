"""OCR-VQGAN and the small tokenizers: figures to grids of integers, and back."""
