"""The course's settings, for Residuo and nbgrader alike."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "linear-models"

# The language of statements and feedback, and those that `residuo verify` requires.
c.Residuo.language = "es"
c.Residuo.languages = ["es", "en"]

# Hidden inputs are drawn from this seed. Keep it from students.
c.Residuo.seed = 2024
