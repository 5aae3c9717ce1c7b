"""Differences between a wrong answer's code and the solution's that plausibly matter.

A rule takes a `Pair` and yields `Difference`s. It stays silent wherever the student's code could
be another way to write the same thing.
"""
