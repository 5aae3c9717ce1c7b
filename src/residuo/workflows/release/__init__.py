"""What students get: the notebook, its data and its self-check."""
