"""Plain values and their comparison. It ships whole in selfcheck.pyz, so it keeps to Python 3.9."""
