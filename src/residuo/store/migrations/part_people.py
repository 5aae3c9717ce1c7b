"""What format 4 changes for people and their links."""


def upgrade() -> None:
    pass
