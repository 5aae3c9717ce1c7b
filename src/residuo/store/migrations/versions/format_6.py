"""For sections, accommodations, timed exams and data that differs for each student."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, Text

from residuo.store.migrations.tables import columns, create_facts, of_attempt

revision, down_revision = "6", "5"


def upgrade() -> None:
    op.add_column("people", Column("section", Text, nullable=False, server_default=""))
    op.add_column("publications", Column("held_back", Text))
    op.add_column("accounts", Column("section", Text, nullable=False, server_default=""))
    op.execute("insert into memos (key, value) select 'format 5', '' from people limit 1")
    op.create_table(
        "staff_sections",
        Column("person", Text, primary_key=True),
        Column("section", Text, primary_key=True),
    )
    op.create_table(
        "accommodations",
        Column("id", Integer, primary_key=True),
        *columns(Text, "person author recorded"),
        *columns(Double, "time_factor"),
        *columns(Integer, "days"),
    )
    create_facts("exam_starts", "person")
    create_facts("extra_times", "person author", *columns(Double, "minutes"))
    create_facts("variant_decisions", "author", of_attempt(), *columns(Boolean, "accepted"))
