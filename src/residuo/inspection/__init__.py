"""Looking at a student's functions and errors. It ships in selfcheck.pyz: keep to Python 3.9."""
