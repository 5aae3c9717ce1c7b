"""For the site: rubrics, publication and personal links."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Text

from residuo.store.migrations.tables import columns, create_facts

revision, down_revision = "3", "2"


def upgrade() -> None:
    op.add_column("graders", Column("guides", Text))
    op.add_column("marks", Column("items", Text))
    op.add_column("marks", Column("adjustment", Double))
    create_facts("rubrics", "exercise author items", *columns(Boolean, "deducts"))
    create_facts("publications", "author", *columns(Boolean, "shown"))
    op.create_table(
        "links", Column("digest", Text, primary_key=True), *columns(Text, "person role made until?")
    )
