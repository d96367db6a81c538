"""Many papers at once: finding them, naming their folders and recording what became of each."""
