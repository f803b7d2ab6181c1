"""Tokens, sentences and multiword tokens from raw text, learned from a treebank."""
