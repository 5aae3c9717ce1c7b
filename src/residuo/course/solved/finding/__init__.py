"""Finding the exercises of a teacher's notebook, without running it."""
