"""The container of models, taggers and checkpoints. docs/model-format.md describes it."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, ModelError, quote
from bilstm_parser.io.files import PathLike, open_input
from bilstm_parser.io.output import atomic_output

FORMAT_VERSION = 4
_PACKAGED = Path(__file__).parents[1] / "pretrained"
_STAMP = "bparse"  # the one metadata key: with several, their order would vary between runs
_DESCRIPTION = "description"
_TYPES = ("F32", "F16", "I8", "U8", "I16", "I32", "I64")
_REMEDY = "copy it again, or train it anew"


@dataclass
class Archive:
    description: dict[str, Any]
    arrays: dict[str, NDArray[Any]]  # floats are read as float32
    version: int = FORMAT_VERSION

    def array(self, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
        """For use inside `reading`. In `shape`, None stands for any extent."""
        array = self.arrays[name]
        extents = zip(shape, array.shape, strict=False)
        fits = array.ndim == len(shape) and all(want in (None, have) for want, have in extents)
        require(fits and array.dtype == dtype, f"its array '{name}' has the wrong type or shape")
        return array

    def group(self, prefix: str) -> dict[str, NDArray[Any]]:
        """The arrays named `prefix/...`, without the prefix."""
        start = f"{prefix}/"
        return {
            name.removeprefix(start): array
            for name, array in self.arrays.items()
            if name.startswith(start)
        }

    def add_group(self, prefix: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays |= {f"{prefix}/{name}": array for name, array in arrays.items()}


def write_archive(path: PathLike, archive: Archive) -> None:
    tensors = {
        name: np.ascontiguousarray(array, np.float32 if array.dtype == np.float64 else None)
        for name, array in archive.arrays.items()
    }
    description = json.dumps(archive.description, ensure_ascii=False).encode()
    tensors[_DESCRIPTION] = np.frombuffer(description, np.uint8)
    stamp = json.dumps({"format_version": archive.version, "sha256": _checksum(tensors)})
    with atomic_output(path) as stream:
        stream.write(safetensors.numpy.save(tensors, {_STAMP: stamp}))


def locate(name: str) -> str:
    """The file of that name or, if there is none, the packaged model."""
    packaged = {path.stem: str(path) for path in _PACKAGED.glob("*.model")}
    return name if os.path.isfile(name) else packaged.get(name, name)


def read_archive(path: PathLike) -> Archive:
    name = locate(os.fspath(path))
    with _unpacked(name) as plain, reading(name), safetensors.safe_open(plain, "numpy") as file:
        stamp = json.loads(file.metadata()[_STAMP])
        version = stamp["format_version"]
        require(type(version) is int and version > 0, "the format version is no number")
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{name} has model format {quote(version)}, which is too new: this bparse reads "
                f"up to format {FORMAT_VERSION}; upgrade bparse"
            )
        keys = file.keys()
        for key in keys:
            wanted = ("U8",) if key == _DESCRIPTION else _TYPES
            require(file.get_slice(key).get_dtype() in wanted, f"{quote(key)} has the wrong type")
        (size,) = file.get_slice(_DESCRIPTION).get_shape()
        _check_size(name, "description", size, limits.MODEL_DESCRIPTION_BYTES)
        tensors = {key: file.get_tensor(key) for key in keys}
        require(_checksum(tensors) == stamp["sha256"], "it was altered, as its checksum shows")
        description = json.loads(tensors.pop(_DESCRIPTION).tobytes())
        require(isinstance(description, dict), "it has no description")
        arrays = {
            key: array.astype(np.float32) if array.dtype == np.float16 else array
            for key, array in tensors.items()
        }
        return Archive(description, arrays, version)


@contextmanager
def reading(name: PathLike) -> Iterator[None]:
    """Blame the file for any content that is not as the format says."""
    try:
        yield
    except safetensors.SafetensorError as error:
        cause = f"it is truncated, or its header was altered ({error})"
        raise ModelError(f"{name} is damaged: {cause}; {_REMEDY}") from None
    except KeyError as error:
        raise ModelError(f"{name} is damaged: {error} is missing; {_REMEDY}") from None
    except (ValueError, TypeError, RecursionError, ConfigError) as error:
        raise ModelError(f"{name} is damaged: {error}; {_REMEDY}") from None


def require(condition: object, otherwise: str) -> None:
    """For use inside `reading`."""
    if not condition:
        raise ValueError(otherwise)


def require_shapes(
    arrays: Mapping[str, NDArray[Any]],
    shapes: Mapping[str, tuple[int, ...]],
    dtype: type = np.float32,
) -> None:
    require(arrays.keys() == shapes.keys(), "its arrays do not match its settings")
    for name, shape in shapes.items():
        require(arrays[name].shape == shape, f"the shape of '{name}' does not match its settings")
        require(arrays[name].dtype == dtype, f"'{name}' has the wrong type")
        require(np.isfinite(arrays[name]).all(), f"'{name}' holds values that are not finite")


def require_strings(values: object, what: str) -> None:
    require(type(values) is list and set(map(type, values)) <= {str}, f"{what} are not text")


def require_cells(values: Any, what: str) -> None:
    """Text that goes into the output must be fit for a column."""
    require_strings(values, what)
    joined = "".join(values)
    require(all(values) and not any(sign in joined for sign in "\t\r\n\0"), f"{what} are malformed")
    joined.encode()  # refuses lone surrogates


def require_classes(values: Any, what: str) -> None:
    require_cells(values, what)
    require(0 < len(values) <= limits.LABELS, f"{what} must number 1 to {limits.LABELS:,}")


def _checksum(tensors: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(json.dumps([name, tensors[name].shape]).encode())
        digest.update(tensors[name].reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def starts_archive(start: bytes) -> bool:
    """Whether a file with these first 256 bytes is one of ours, sound or not."""
    return start[8:9] == b"{" and f'"{_STAMP}"'.encode() in start


@contextmanager
def _unpacked(name: str) -> Iterator[str]:
    """A path that safetensors can map, once the file's first bytes show that it is ours."""
    if not os.path.exists(name):
        remedy = "check the path, train one first, or name the packaged model, en"
        raise ModelError(f"there is no model file {name}; {remedy}")
    if not os.path.isfile(name):
        raise ModelError(f"{name} is not a bparse model: a model is one regular file")
    with open_input(name, decompress=False) as stream:
        is_plain = starts_archive(stream.read(256))
    if is_plain:
        _check_size(name, "size", os.path.getsize(name), limits.MODEL_BYTES)
        yield name
        return
    with open_input(name) as stream:
        data = stream.read(256)
        if not starts_archive(data):
            cause = "is empty or truncated" if len(data) < 40 else "is not a bparse model"
            raise ModelError(f"{name} {cause}; name a file that `bparse train` wrote")
        with tempfile.TemporaryDirectory(prefix="bparse-") as folder:
            with open(os.path.join(folder, "model"), "wb") as plain:
                while data:
                    plain.write(data)
                    _check_size(name, "size", plain.tell(), limits.MODEL_BYTES)
                    data = stream.read(1 << 20)
            yield plain.name


def _check_size(name: str, what: str, size: int, limit: int) -> None:
    if size > limit:
        raise ModelError(f"{name}: its {what} of {size:,} bytes is past the limit of {limit:,}")
