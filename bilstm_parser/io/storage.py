"""The container of models, taggers and checkpoints. docs/model-format.md describes it."""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, ModelError, quote
from bilstm_parser.io.files import PathLike, open_input
from bilstm_parser.io.output import atomic_output

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Tensors = dict[str, NDArray[Any]]

FORMAT_VERSION = 4
_STAMP = "bparse"  # the one metadata key: with several, their order would vary between runs
CARD = "card"  # a tensor of its own, so that it can be read without the rest of the model
_DESCRIPTION = "description"
_COMPRESSED = "compressed"  # a tensor that holds all the others but the card
_COMPRESSION_LEVEL = 19
_TYPES = {
    "F32": "<f4",
    "F16": "<f2",
    "I8": "i1",
    "U8": "u1",
    "I16": "<i2",
    "I32": "<i4",
    "I64": "<i8",
}
_REMEDY = "copy it again, or train it anew"


@dataclass
class Archive:
    description: dict[str, Any]
    arrays: dict[str, NDArray[Any]]  # floats are read as float32
    version: int = FORMAT_VERSION
    compressed: bool = False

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
    description = {key: value for key, value in archive.description.items() if key != CARD}
    tensors[_DESCRIPTION] = _as_tensor(description)
    if archive.compressed:
        packed = zstd.compress(safetensors.numpy.save(tensors), _COMPRESSION_LEVEL)
        tensors = {_COMPRESSED: np.frombuffer(packed, np.uint8)}
    if CARD in archive.description:
        tensors[CARD] = _as_tensor(archive.description[CARD])
    stamp = json.dumps({"format_version": archive.version, "sha256": _checksum(tensors)})
    with atomic_output(path) as stream:
        stream.write(safetensors.numpy.save(tensors, {_STAMP: stamp}))


def read_archive(path: PathLike) -> Archive:
    name = os.fspath(path)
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
            _require_type(key, file.get_slice(key).get_dtype())
        tensors = {key: file.get_tensor(key) for key in keys}
        require(_checksum(tensors) == stamp["sha256"], "it was altered, as its checksum shows")
        if compressed := _COMPRESSED in tensors:
            tensors |= _expanded(tensors.pop(_COMPRESSED), name)
        description = _from_tensor(tensors.pop(_DESCRIPTION), name)
        require(isinstance(description, dict), "it has no description")
        if CARD in tensors:
            description[CARD] = _from_tensor(tensors.pop(CARD), name)
        arrays = {
            key: array.astype(np.float32) if array.dtype == np.float16 else array
            for key, array in tensors.items()
        }
        return Archive(description, arrays, version, compressed)


def _as_tensor(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(), np.uint8)


def _from_tensor(tensor: NDArray[Any], name: str) -> Any:
    _check_size(name, "description", tensor.nbytes, limits.MODEL_DESCRIPTION_BYTES)
    return json.loads(tensor.tobytes())


def _expanded(packed: NDArray[Any], name: str) -> Tensors:
    data = packed.tobytes()
    size = zstd.get_frame_info(data).decompressed_size or 0
    _check_size(name, "unpacked size", size, limits.MODEL_BYTES)
    tensors = {}
    plain = zstd.ZstdDecompressor().decompress(data, size)
    for key, own in safetensors.deserialize(plain):  # type: ignore[no-untyped-call]
        _require_type(key, own["dtype"])
        tensors[key] = np.frombuffer(own["data"], _TYPES[own["dtype"]]).reshape(own["shape"])
    return tensors


def _require_type(key: str, stored: str) -> None:
    wanted = ["U8"] if key in (_DESCRIPTION, _COMPRESSED, CARD) else _TYPES
    require(stored in wanted, f"{quote(key)} has the wrong type")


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
    except (ValueError, TypeError, RecursionError, ConfigError, zstd.ZstdError) as error:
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
        raise ModelError(f"there is no model file {name}; check the path")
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
