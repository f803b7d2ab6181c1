"""The layers that the parsers share, computed from plain arrays."""
