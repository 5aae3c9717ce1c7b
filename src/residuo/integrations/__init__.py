"""Other systems' formats: downloads, worksheets, score tables and nbgrader's gradebook."""
