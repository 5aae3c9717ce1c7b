"""What format 4 changes for a linked LMS."""


def upgrade() -> None:
    pass
