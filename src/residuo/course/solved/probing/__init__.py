"""Making a probe of the way in which a solved notebook uses one of its classes or functions."""
