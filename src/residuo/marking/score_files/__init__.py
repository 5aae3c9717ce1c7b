"""Many scores at once, from a table with a row for each student and exercise."""
