"""What format 4 changes for people and their links."""

from alembic import op
from sqlalchemy import Boolean, Column, Integer, Text

from .tables import columns, create_facts


def upgrade() -> None:
    for name in "listed", "was_listed":
        op.add_column("people", Column(name, Boolean, nullable=False, server_default="0"))
    for name in "group", "roster_id":
        op.add_column("people", Column(name, Text, nullable=False, server_default=""))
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
