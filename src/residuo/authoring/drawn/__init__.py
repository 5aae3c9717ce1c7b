"""Recognising data in what a notebook drew, however it was drawn."""
