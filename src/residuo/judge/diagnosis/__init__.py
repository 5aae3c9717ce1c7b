"""Finding out why an answer is wrong. It comes last, and changes no score."""
