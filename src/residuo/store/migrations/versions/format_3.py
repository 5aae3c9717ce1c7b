"""For the site: rubrics, publication, links, requests for a review, and a linked LMS."""

from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Text

from residuo.store.migrations.tables import columns, create_facts, of_attempt

revision, down_revision = "3", "2"


def upgrade() -> None:
    op.add_column("graders", Column("guides", Text))
    op.add_column("marks", Column("items", Text))
    op.add_column("marks", Column("adjustment", Double))
    create_facts("rubrics", "exercise author items", *columns(Boolean, "deducts"))
    create_facts("publications", "author", *columns(Boolean, "shown"))
    create_facts("withdrawals", "", of_attempt())
    create_facts("appeals", "person exercise author text")
    op.create_table(
        "links", Column("digest", Text, primary_key=True), *columns(Text, "person role made until?")
    )
    _numbered("platforms", "issuer client login_url token_url keys_url audience deployments")
    _numbered(
        "classrooms",
        "deployment context title members_url columns_url fault",
        _to("platform", "platforms"),
        *columns(Boolean, "linked"),
    )
    _numbered(
        "accounts",
        "subject name email person label doubts",
        _to("classroom", "classrooms"),
        *columns(Boolean, "active"),
    )
    _numbered("grade_columns", "assignment url", _to("classroom", "classrooms"))
    op.create_table(
        "deliveries",
        _to("column", "grade_columns", primary_key=True),
        _to("account", "accounts", primary_key=True),
        *columns(Text, "tried again? error"),
        *columns(Double, "score maximum"),
        *columns(Boolean, "confirmed"),
        *columns(Integer, "failures"),
    )


def _numbered(table: str, texts: str, *others: Column[Any]) -> None:
    op.create_table(table, Column("id", Integer, primary_key=True), *columns(Text, texts), *others)


def _to(name: str, table: str, primary_key: bool = False) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{table}.id"), nullable=False, primary_key=primary_key)
