"""Reading what a solution shows and assigns as the parts of its result."""
