"""Judging answers against the reference, on the trusted side."""
