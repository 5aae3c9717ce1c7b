"""What stands behind the site: the term in memory, and the processes that do its slow work."""
