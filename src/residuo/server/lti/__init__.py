"""A linked LMS: who may come in from it, and which grades it should hold."""
