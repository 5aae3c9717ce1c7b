"""The HTTP server: Waitress, with limits that keep slow or unknown clients out of the way."""
