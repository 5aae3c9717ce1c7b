"""A simulated class, to show the whole workflow without students."""
