"""The first tables. Format 1 had no database of its own; `workflows.format_1` reads it."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Text

revision, down_revision = "2", None


def _columns(kind: Any, names: str) -> list[Column[Any]]:
    """A name that ends in ? may be null."""
    return [Column(name.rstrip("?"), kind, nullable=name[-1] == "?") for name in names.split()]


def _attempt(nullable: bool = False, primary_key: bool = False) -> Column[int]:
    return Column(
        "attempt", Integer, ForeignKey("attempts.id"), nullable=nullable, primary_key=primary_key
    )


def _facts(table: str, texts: str, *others: Column[Any], fixed: bool = True) -> None:
    id = Column("id", Integer, primary_key=True)
    op.create_table(table, id, *_columns(Text, f"assignment recorded {texts}"), *others)
    op.create_index(f"ix_{table}_assignment", table, ["assignment"])
    for change in ("update", "delete") * fixed:
        op.execute(
            f"create trigger no_{change}_{table} before {change} on {table} "
            "begin select raise(abort, 'facts are only appended'); end"
        )


def upgrade() -> None:
    op.create_table("people", Column("number", Integer, primary_key=True), *_columns(Text, "name"))
    op.create_table(
        "identities",
        Column("number", Integer, primary_key=True),
        Column("person", Integer, ForeignKey("people.number"), nullable=False),
        *_columns(Text, "kind scope value"),
    )
    op.create_table("memos", Column("key", Text, primary_key=True), *_columns(Text, "value"))
    _facts(
        "attempts",
        "owner signed layout number origin",
        *_columns(JSON, "files faults"),
        *_columns(Integer, "order"),
        *_columns(Double, "modified?"),
    )
    _facts("choices", "owner", _attempt(nullable=True), *_columns(Boolean, "placed"), fixed=False)
    _facts("timings", "source at? flag?", _attempt())
    _facts("graders", "digest inputs blank", *_columns(JSON, "notebooks"))
    _facts("runs", "grader engine? result?", _attempt(), *_columns(Double, "timeout"), fixed=False)
    op.create_table("transcripts", _attempt(primary_key=True), *_columns(Text, "cells"))
    _facts(
        "marks",
        "owner exercise author comment files answer",
        *_columns(Boolean, "alone"),
        *_columns(Double, "score? extra maximum"),
    )
    _facts(
        "rulings",
        "person author reason files",
        *_columns(Boolean, "excused"),
        *_columns(Double, "total? maximum"),
    )
    _facts("due_dates", "person source until?")
    _facts("memberships", "person source group")
