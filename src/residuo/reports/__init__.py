"""What comes of a graded assignment: exports, publication and similar work."""
