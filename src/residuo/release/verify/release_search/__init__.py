"""Searching all that students get for the solutions and for the values that are graded."""
