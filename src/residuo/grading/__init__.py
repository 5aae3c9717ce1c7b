"""Grading a class: from hand-ins to recorded results, feedback and final grades."""
