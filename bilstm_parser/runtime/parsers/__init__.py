"""A file for each parser, and the search that they share."""
