"""Taking in what students hand in."""
