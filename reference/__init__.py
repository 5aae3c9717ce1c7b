"""Reference solutions: the course's only source of expected results."""
