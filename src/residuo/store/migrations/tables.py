"""What the revisions share. Stores have been made with it, so what it makes must not change."""

from typing import Any

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, Text


def columns(kind: Any, names: str) -> list[Column[Any]]:
    """A name that ends in ? may be null."""
    return [Column(name.rstrip("?"), kind, nullable=name[-1] == "?") for name in names.split()]


def of_attempt(nullable: bool = False, primary_key: bool = False) -> Column[int]:
    return Column(
        "attempt", Integer, ForeignKey("attempts.id"), nullable=nullable, primary_key=primary_key
    )


def create_facts(table: str, texts: str, *others: Column[Any], fixed: bool = True) -> None:
    id = Column("id", Integer, primary_key=True)
    op.create_table(table, id, *columns(Text, f"assignment recorded {texts}"), *others)
    op.create_index(f"ix_{table}_assignment", table, ["assignment"])
    for change in ("update", "delete") * fixed:
        op.execute(
            f"create trigger no_{change}_{table} before {change} on {table} "
            "begin select raise(abort, 'facts are only appended'); end"
        )
