"""What format 4 changes for dates and overrides."""

from alembic import op
from sqlalchemy import Boolean, Column, Text


def upgrade() -> None:
    op.add_column("due_dates", Column("zone", Text))
    op.add_column("due_dates", Column("is_last_second", Boolean))
    op.add_column("rulings", Column("undoes", Text))
