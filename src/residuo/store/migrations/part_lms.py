"""What format 4 changes for a linked LMS."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Text

from residuo.store.migrations.tables import columns


def upgrade() -> None:
    _use_the_words_of_lti()
    with op.batch_alter_table("platforms") as platforms:
        platforms.drop_column("deployments")  # each linked context has its own
    _add("classrooms", "outage", Text, "")

    for name in "id_number", "username", "canvas_id":
        _add("accounts", name, Text, "")
    _add("accounts", "confirmed", Boolean, "0")
    op.execute("update accounts set confirmed = (doubts = '[]')")

    _add("grade_columns", "resource_id", Text, "")
    _add("grade_columns", "results", JSON, "{}")
    _add("grade_columns", "fault", Text, "")
    op.add_column("grade_columns", Column("read_at", Text))
    op.execute("update grade_columns set resource_id = assignment")

    _add("deliveries", "status", Integer, "0")
    _add("deliveries", "assignment", Text, "")
    op.execute(
        "update deliveries set assignment = "
        "(select assignment from grade_columns where id = deliveries.line_item)"
    )

    op.create_table(
        "lms_staff",
        Column("id", Integer, primary_key=True),
        Column("platform", Integer, ForeignKey("platforms.id"), nullable=False),
        *columns(Text, "subject name role"),
    )


def _use_the_words_of_lti() -> None:
    op.alter_column("classrooms", "context", new_column_name="lti_id")
    op.alter_column("classrooms", "columns_url", new_column_name="line_items_url")
    op.alter_column("accounts", "classroom", new_column_name="context")
    op.alter_column("grade_columns", "classroom", new_column_name="context")
    op.alter_column("deliveries", "column", new_column_name="line_item")


def _add(table: str, name: str, kind: Any, default: str) -> None:
    op.add_column(table, Column(name, kind, nullable=False, server_default=default))
