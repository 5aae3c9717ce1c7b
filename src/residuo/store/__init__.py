"""The term's facts, and grades as a pure function of them."""
