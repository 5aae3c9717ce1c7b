"""For grades and identities that change only when a person asks."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Text

from residuo.store.migrations.tables import columns, create_facts, of_attempt

revision, down_revision = "4", "3"


def upgrade() -> None:
    _grades()
    _people()
    _rename_to_the_words_of_lti()
    _lms()


def _grades() -> None:
    op.add_column("graders", Column("snapshot", Text))
    op.add_column("due_dates", Column("zone", Text))
    op.add_column("due_dates", Column("is_last_second", Boolean))
    op.add_column("rulings", Column("undoes", Text))
    create_facts("attempt_reviews", "owner", of_attempt(), *columns(Boolean, "declined"))


def _people() -> None:
    for name in "listed", "was_listed":
        _add("people", name, Boolean, "0")
    for name in "group", "roster_id":
        _add("people", name, Text, "")
    op.create_index("ix_identities_value", "identities", ["value"])
    op.create_table(
        "people_changes",
        Column("id", Integer, primary_key=True),
        *columns(Text, "recorded before after"),
        *columns(Boolean, "undone"),
    )
    create_facts("inferred_group_work", "", *columns(Boolean, "in_groups"))
    # The rest needs the course's files, so `sync.format_3` does it when it finds this memo.
    op.execute("insert into memos select 'format 3', 'yes' where exists (select * from people)")


def _rename_to_the_words_of_lti() -> None:
    op.alter_column("classrooms", "context", new_column_name="lti_id")
    op.alter_column("classrooms", "columns_url", new_column_name="line_items_url")
    op.alter_column("accounts", "classroom", new_column_name="context")
    op.alter_column("grade_columns", "classroom", new_column_name="context")
    op.alter_column("deliveries", "column", new_column_name="line_item")


def _lms() -> None:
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


def _add(table: str, name: str, kind: Any, default: str) -> None:
    op.add_column(table, Column(name, kind, nullable=False, server_default=default))
