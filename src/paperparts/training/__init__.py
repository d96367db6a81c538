"""What every training run shares: the loop, its log, its settings and the export."""
