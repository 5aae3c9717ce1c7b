"""The first tables. Format 1 had no database of its own; `sync.format_1` reads it."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Text

from residuo.store.migrations.tables import columns, create_facts, of_attempt

revision, down_revision = "2", None


def upgrade() -> None:
    op.create_table("people", Column("number", Integer, primary_key=True), *columns(Text, "name"))
    op.create_table(
        "identities",
        Column("number", Integer, primary_key=True),
        Column("person", Integer, ForeignKey("people.number"), nullable=False),
        *columns(Text, "kind scope value"),
    )
    op.create_table("memos", Column("key", Text, primary_key=True), *columns(Text, "value"))
    create_facts(
        "attempts",
        "owner signed layout number origin",
        *columns(JSON, "files faults"),
        *columns(Integer, "order"),
        *columns(Double, "modified?"),
    )
    create_facts(
        "choices", "owner", of_attempt(nullable=True), *columns(Boolean, "placed"), fixed=False
    )
    create_facts("timings", "source at? flag?", of_attempt())
    create_facts("graders", "digest inputs blank", *columns(JSON, "notebooks"))
    create_facts(
        "runs", "grader engine? result?", of_attempt(), *columns(Double, "timeout"), fixed=False
    )
    op.create_table("transcripts", of_attempt(primary_key=True), *columns(Text, "cells"))
    create_facts(
        "marks",
        "owner exercise author comment files answer",
        *columns(Boolean, "alone"),
        *columns(Double, "score? extra maximum"),
    )
    create_facts(
        "rulings",
        "person author reason files",
        *columns(Boolean, "excused"),
        *columns(Double, "total? maximum"),
    )
    create_facts("due_dates", "person source until?")
    create_facts("memberships", "person source group")
