"""Courses to break on purpose."""


def edit(course, file, old, new):
    """Replaces the first `old`, and returns where the change starts, as `file:line`."""
    path = course.root / file
    text = path.read_text(encoding="utf-8")
    line = text[: text.index(old)].count("\n") + 1
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return f"{file}:{line}"


def place(course, file, text):
    return edit(course, file, text, text)
