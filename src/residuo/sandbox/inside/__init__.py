"""The process that runs a student's notebook. It holds no reference, check or secret."""
