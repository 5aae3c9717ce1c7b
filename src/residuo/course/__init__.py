"""A course folder: its settings, its assignments and the notebooks made from them."""
