"""The suite of the gradient-descent assignment."""
