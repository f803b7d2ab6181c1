"""Documents as CoNLL-U, as a table, or as Python's objects. A writer sees them in order."""
