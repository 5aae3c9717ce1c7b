"""What format 4 changes for dates and overrides."""


def upgrade() -> None:
    pass
