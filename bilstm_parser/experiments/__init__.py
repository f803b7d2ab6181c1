"""Grids of training runs on an executor, and the report on their results."""
