"""Starting, limiting and replaying a confined process."""
