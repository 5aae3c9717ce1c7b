"""What the commands do: take in, grade, mark, export, release, verify."""
