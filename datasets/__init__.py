"""The course's data: seeded generators, and where the real files come from."""
