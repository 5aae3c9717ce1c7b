"""Plain data between the trusted side and the process that runs a notebook."""
