"""From one hand-in to one result, for a grader suite or for nbgrader's tests."""
