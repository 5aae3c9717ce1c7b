"""For grades and identities that change only on request."""

from residuo.store.migrations import part_lms, part_people, part_rules

revision, down_revision = "4", "3"


def upgrade() -> None:
    part_people.upgrade()
    part_lms.upgrade()
    part_rules.upgrade()
