"""The forms of the result of a search. A report sees the documents of a run in order."""
