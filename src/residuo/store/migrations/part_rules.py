"""What format 4 changes for dates, overrides and attempts after publication."""

from alembic import op
from sqlalchemy import Boolean, Column, Text

from residuo.store.migrations.tables import columns, create_facts, of_attempt


def upgrade() -> None:
    op.add_column("due_dates", Column("zone", Text))
    op.add_column("due_dates", Column("is_last_second", Boolean))
    op.add_column("rulings", Column("undoes", Text))
    create_facts("attempt_reviews", "owner", of_attempt(), *columns(Boolean, "declined"))
