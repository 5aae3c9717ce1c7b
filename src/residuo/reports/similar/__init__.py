"""Finding work that is too alike to be chance. It is evidence for a person, and no score."""
