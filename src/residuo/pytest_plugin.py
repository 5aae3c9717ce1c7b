"""Exposes the grader suites to pytest."""
