"""A course's next term: what the teacher wrote, and nothing of the class."""
