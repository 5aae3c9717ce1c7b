"""Names, numbers, dates and tables, as people write them."""
