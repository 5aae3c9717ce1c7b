"""Keeping the store in step with its inboxes, and the mirror and feedback with the store."""
