"""Grades and feedback as files for the instructor and the LMS."""
