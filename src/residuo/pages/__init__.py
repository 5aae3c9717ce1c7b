"""The self-contained HTML pages: a student's feedback and the teacher's report."""
