"""Working through the queue of submissions, on this machine or on a cluster."""
