"""For suggested scores, rules, comments on cells and fuller replies to regrade requests."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Text

from residuo.store.migrations.tables import columns, create_facts

revision, down_revision = "5", "4"


def upgrade() -> None:
    op.add_column("attempts", Column("submitter", Text))
    op.add_column("marks", Column("suggested", Double))
    op.add_column("appeals", Column("for_group", Boolean))
    op.add_column("appeals", Column("old_score", Double))
    op.add_column("appeals", Column("new_score", Double))
    create_facts("cell_comments", "owner files author text", *columns(Integer, "cell"))
    create_facts(
        "rules",
        "exercise author hint mistake traits basis",
        *columns(Double, "share?"),
        *columns(Boolean, "is_of_function"),
    )
    rule = Column("rule", Integer, ForeignKey("rules.id"), nullable=False)
    create_facts("rule_removals", "author", rule)
