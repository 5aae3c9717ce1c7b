"""Alembic's revisions, each numbered as the format that it leads to."""
