"""Which written answers are alike, and what the scores so far suggest for the others."""
