"""What crosses the sandbox's boundary. It ships in selfcheck.pyz, so it keeps to Python 3.9."""
