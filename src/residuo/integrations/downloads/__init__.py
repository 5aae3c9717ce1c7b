"""Reading a download: its files, whose they are, and which of them count."""
