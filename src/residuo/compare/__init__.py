"""Comparing plain values. It ships in selfcheck.pyz, so it keeps to Python 3.9."""
