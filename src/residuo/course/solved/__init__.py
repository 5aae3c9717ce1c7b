"""An assignment that is a solved notebook, with a mark on each exercise."""
