"""Answers that may have lost points because the student changed the handout's own code."""
