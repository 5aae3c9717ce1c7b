"""The site: pages rendered on the server, with no request to any other host."""
