"""Assignments written for nbgrader itself, whose tests are cells of the notebook."""
