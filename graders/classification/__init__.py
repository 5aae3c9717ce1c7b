"""The suite of the classification assignment."""
