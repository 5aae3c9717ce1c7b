"""Reading an assignment that is written for nbgrader itself, and the settings that bear on it."""
