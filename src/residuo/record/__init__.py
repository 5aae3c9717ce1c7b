"""What is kept of each grading, and when it can be reused."""
