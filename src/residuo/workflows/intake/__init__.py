"""Taking in what comes from outside: folders, class lists, downloads and worksheets."""
