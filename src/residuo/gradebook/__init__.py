"""The ways in from nbgrader's own commands, under the names that courses' settings hold."""
