"""Marking in a spreadsheet, for someone who cannot reach the site."""
