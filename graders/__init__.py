"""One grader suite per assignment."""
