"""A course over time: the demo, upgrades, backups and the next term."""
