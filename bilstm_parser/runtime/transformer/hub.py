"""An encoder from the Hugging Face hub. The network is used only for what the cache lacks."""

import logging
from collections.abc import Collection
from pathlib import Path

import huggingface_hub
from huggingface_hub import errors

from bilstm_parser.errors import BparseError, ModelError, quote
from bilstm_parser.runtime.transformer.files import (
    CONFIG,
    SMALL_FILES,
    VOCABULARIES,
    WEIGHTS,
    WEIGHTS_INDEX,
    EncoderFiles,
)

log = logging.getLogger(__name__)


def from_hub(name: str, revision: str = "", wanted: Collection[str] = ()) -> EncoderFiles:
    """Without a revision: the main branch as it was cached, or else as it is now."""
    try:
        config = huggingface_hub.try_to_load_from_cache(name, CONFIG, revision=revision or None)
    except errors.HFValidationError:  # such as ./encoder, which can only be a folder
        raise ModelError(f"there is no folder {name}") from None
    cached = _snapshot(config) if isinstance(config, str) else None
    has_weights = cached is not None and not cached.lacking()
    if (
        cached
        and has_weights
        and (all(map(cached.has, wanted)) if wanted else _has_tokenizer(cached))
    ):
        return cached
    log.warning(f"downloading the transformer {name} from the Hugging Face hub")
    try:
        return _download(name, cached.revision if cached else revision)
    except BparseError:
        raise
    except errors.RevisionNotFoundError:
        cause = f"the hub no longer has its revision {revision}"
    except errors.RepositoryNotFoundError:
        cause = "there is no such folder, and the hub has no such model or keeps it private"
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        if cached and has_weights:
            log.warning(f"the hub did not answer ({type(error).__name__}), so the cache must do")
            return cached  # a few tokenisers need no file; for the others, loading names it
        cause = f"there is no such folder, and the hub did not give it ({type(error).__name__})"
    raise ModelError(f"cannot get the transformer {quote(name, 200)}: {cause}")


def other_snapshots(files: EncoderFiles) -> list[EncoderFiles]:
    """The further revisions of this encoder that the cache has."""
    found = map(_snapshot, sorted(files.folder.parent.glob(f"*/{CONFIG}")))
    return [other for other in found if other.revision != files.revision]


def _snapshot(config: str | Path) -> EncoderFiles:
    folder = Path(config).parent
    return EncoderFiles(folder, revision=folder.name)


def _has_tokenizer(files: EncoderFiles) -> bool:
    """Other programs may have cached the weights alone."""
    if files.needs_bpe_codes():
        return files.has("vocab.txt") and files.has("bpe.codes")
    return any(map(files.has, VOCABULARIES))


def _download(name: str, revision: str) -> EncoderFiles:
    """File by file, since some mirrors cannot list a whole snapshot.

    The vocabularies and the weights come last, since they are taken to mean that it is whole.
    """
    info = huggingface_hub.model_info(name, revision=revision or None)
    listed = {file.rfilename for file in info.siblings or []}
    files = _snapshot(huggingface_hub.hf_hub_download(name, CONFIG, revision=revision or None))

    def fetch(names: Collection[str]) -> None:
        for file in names:
            if file in listed and not files.has(file):
                huggingface_hub.hf_hub_download(name, file, revision=files.revision)

    fetch(SMALL_FILES)
    fetch([WEIGHTS if WEIGHTS in listed else WEIGHTS_INDEX])
    fetch(files.weight_names())
    return files
