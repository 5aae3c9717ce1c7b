"""For grades and identities that change only on request."""

from alembic import op
from sqlalchemy import Column, Text

from residuo.store.migrations import part_lms, part_people, part_rules

revision, down_revision = "4", "3"


def upgrade() -> None:
    op.add_column("graders", Column("snapshot", Text))
    part_people.upgrade()
    part_lms.upgrade()
    part_rules.upgrade()
