"""The tokeniser of format 3, as format 4 holds it."""

from bilstm_parser.io.storage import Archive


def to_format_4(archive: Archive) -> None:
    """Replace its description and arrays in `archive`."""
