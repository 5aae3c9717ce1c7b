"""The term's facts, and standings as a pure function of them."""
