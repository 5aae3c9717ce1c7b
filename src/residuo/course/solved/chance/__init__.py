"""Answers that depend on random draws, which are right within the spread of the solution's runs."""
