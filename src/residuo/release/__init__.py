"""Making an assignment, verifying it, and writing what students get."""
