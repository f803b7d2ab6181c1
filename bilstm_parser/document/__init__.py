"""Annotated text in memory: many sentences as columns, or one as its lines."""
