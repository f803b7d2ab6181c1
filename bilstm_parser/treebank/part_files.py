"""The files of a treebank's folder: `train.conllu` and so on, or UD's `en_ewt-ud-train.conllu`."""

import itertools
from pathlib import Path

from bilstm_parser.errors import FileError


def part_files(folder: Path, prefix: str, part: str) -> list[Path]:
    """UD divides its largest training sets, as in cs_pdt-ud-train-l.conllu."""
    stems = [part, f"{part}-*"] if prefix.endswith("-ud-") else [part]
    for stem, ending in itertools.product(stems, (".conllu", ".conllu.gz")):
        found = folder.glob(f"{prefix}{stem}{ending}")
        if visible := sorted(path for path in found if not path.name.startswith(".")):
            return visible
    return []


def treebank_part(folder: Path, part: str, required: bool = True) -> list[Path]:
    """Those of `train` or `dev`."""
    plain, named = part_files(folder, "", part), part_files(folder, "*-ud-", part)
    found = plain + named
    if len({path.name.rpartition("-ud-")[0] for path in found}) > 1:
        names = ", ".join(path.name for path in found)
        raise FileError(f"{folder} holds several treebanks ({names}); name the files to use")
    if required and not found:
        raise FileError(
            f"the folder {folder} has no {part}.conllu or *-ud-{part}.conllu; name a file"
        )
    return found
