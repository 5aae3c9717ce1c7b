"""The way in from `nbgrader autograde`, under the name that courses' settings hold."""
