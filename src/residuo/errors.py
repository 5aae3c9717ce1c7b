"""The one error that users see."""


class UsageError(Exception):
    """A call that cannot be carried out. Its text is one line: what is wrong, and what to do."""
