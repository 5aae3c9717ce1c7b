"""Grading by hand: manual scores, rubrics, regrade requests and a teacher's decisions."""
