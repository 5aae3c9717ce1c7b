"""Making and changing an assignment on the site. The course gets it only when it is released."""
