"""Who is in the course, and when their work is due."""
