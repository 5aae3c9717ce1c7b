"""Projects: running a whole notebook for a person to grade, beside what it had saved."""
