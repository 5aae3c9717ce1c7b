"""Reading code, without running it, into the steps by which it computes an answer."""
