"""Proving that a grader suite accepts right answers and names wrong ones."""
