"""Results that are displayed, printed or left in a variable, in whatever form a student chose."""
