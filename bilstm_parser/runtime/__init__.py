"""Parsing from plain float32 weights, without DyNet. Training borrows its searches."""
