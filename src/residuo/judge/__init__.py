"""From one submission to one result, for a grader suite or for nbgrader's tests."""
