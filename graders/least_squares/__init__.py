"""The suite of the least-squares assignment."""
