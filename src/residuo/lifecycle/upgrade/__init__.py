"""Bringing this release's bundled assignments into a course, around the teacher's edits."""
