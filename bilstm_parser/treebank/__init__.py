"""Treebanks: sentences, reading and writing, tree checks, splits and attachment scores."""
