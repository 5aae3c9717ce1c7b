"""Residuo measures the distance between a notebook and the reference, and names its cause."""
