"""Finding an encoder: by its name for a new model, and by its record for a trained one."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bilstm_parser.errors import ModelError
from bilstm_parser.runtime.transformer.files import CONFIG, WEIGHTS, EncoderFiles

Record = Mapping[str, Any]  # `Vocabulary.transformer`. In format 3 it has no "files"
FOLDER_VARIABLE = "BPARSE_TRANSFORMER"
_REVISION = re.compile("[0-9a-f]*")


def is_sound(record: Record) -> bool:
    files, revision = record.get("files", {}), record.get("revision", "")
    layer = record.get("layer", 1)
    return (
        type(files) is dict
        and all(name.isprintable() and type(digest) is str for name, digest in files.items())
        and type(revision) is str
        and bool(_REVISION.fullmatch(revision))
        and type(layer) is int
        and layer > 0
    )


def named_encoder(name: str) -> EncoderFiles:
    try:
        return _whole(name, next(_places(name, {})))
    except ModelError as error:
        raise ModelError(f"{error}; name a folder or a model of the hub that holds it") from None


def recorded_encoder(name: str, record: Record) -> EncoderFiles:
    """Wherever it is found, it has the files that the model was trained with."""
    causes = []
    moved = os.environ.get(FOLDER_VARIABLE)
    for place in [os.path.abspath(moved), name] if moved else [name]:
        try:
            return _matching(place, record)
        except ModelError as error:
            causes.append(str(error))
    raise ModelError(
        f"{'; '.join(causes)}; set {FOLDER_VARIABLE} to a folder with the transformer that this "
        "model was trained with, or train the model anew"
    )


def _matching(name: str, record: Record) -> EncoderFiles:
    places = _places(name, record)
    first = _whole(name, next(places))
    if not (changed := _changed(first, record)):
        return first
    for files in places:
        if not files.lacking() and not _changed(files, record):
            return files
    raise ModelError(
        f"the files of {name} are not those that this model was trained with: "
        f"see {', '.join(changed)}"
    )


def _places(name: str, record: Record) -> Iterator[EncoderFiles]:
    from bilstm_parser.runtime.transformer import hub  # late: it needs the extra

    if not os.path.isabs(name):  # the settings name a folder by its full path
        files = hub.from_hub(name, record.get("revision", ""), record.get("files", ()))
        yield files
        yield from hub.other_snapshots(files)  # format 3 recorded no revision
    elif os.path.isdir(name):
        yield EncoderFiles(Path(name))
    else:
        raise ModelError(f"there is no folder {name}")


def _whole(name: str, files: EncoderFiles) -> EncoderFiles:
    lacking = files.lacking()
    if lacking == [WEIGHTS]:
        raise ModelError(f"the transformer {name} has no {WEIGHTS}, and bparse loads no pickle")
    if lacking:
        kind = "holds no transformer: it " if CONFIG in lacking else ""
        raise ModelError(f"{name} {kind}lacks {', '.join(lacking)}")
    return files


def _changed(files: EncoderFiles, record: Record) -> list[str]:
    if "files" not in record:
        every = [path.name for path in files.folder.glob("model*.safetensors")]
        is_same = any(files.weights_checksum(own) == record["checksum"] for own in (None, every))
        return [] if is_same else files.weight_names()
    names = set(record["files"])
    # A cache may hold more of the same revision than it did. In a folder, a new file is a change.
    if not files.revision:
        names |= files.digests.keys()
    return sorted(name for name in names if files.digests.get(name) != record["files"].get(name))
