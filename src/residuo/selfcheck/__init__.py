"""What students run in their own Jupyter, from selfcheck.pyz. It keeps to Python 3.9."""
