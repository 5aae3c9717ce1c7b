"""The course's settings, for Residuo and nbgrader alike."""

from pathlib import Path

from sqlalchemy import URL

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "linear-models"

# The language of statements and feedback, and those that `residuo verify` requires.
c.Residuo.language = "es"
c.Residuo.languages = ["es", "en"]

# Hidden inputs are drawn from this seed. Keep it from students.
c.Residuo.seed = 2024

# Due dates. Each started day of delay costs this share of the whole score.
# c.Residuo.timezone = "America/Mexico_City"
# c.Residuo.due = {"cars": "2027-03-01 23:59"}
# c.Residuo.late_penalty_per_day = 0.1
# c.Residuo.grace_minutes = 15

# Left to itself, nbgrader would put its gradebook elsewhere if this folder's name had a ? or a %.
gradebook = str(Path(__file__).with_name("gradebook.db"))
c.CourseDirectory.db_url = URL.create("sqlite", database=gradebook).render_as_string()

# With these, plain `nbgrader autograde` grades through Residuo.
c.Autograde.sanitize_preprocessors = ["residuo.gradebook.autograde.Sanitize"]
c.Autograde.autograde_preprocessors = ["residuo.gradebook.autograde.Grade"]
