"""Finding the files that a teacher's notebook needs, and deciding which of them students get."""
