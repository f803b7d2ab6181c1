"""Finding an encoder's files, on disk or on the hub. Only JSON, text and safetensors are taken."""

import hashlib
import logging
import os
import re
from pathlib import Path

from bilstm_parser.errors import ModelError, quote

_FILE = re.compile(
    r"config\.json|model[^/]*\.safetensors(\.index\.json)?"
    r"|[^/]*(token|vocab|merges)[^/]*\.(json|txt)|[^/]+\.model"  # .model is SentencePiece's
)
log = logging.getLogger(__name__)


def encoder_folder(name: str) -> Path:
    if os.path.isabs(name) and not os.path.isdir(name):
        raise ModelError(f"there is no folder {name}; put the transformer's files there")
    folder = Path(name) if os.path.isabs(name) else _from_hub(name)
    if not _weight_files(folder):
        raise ModelError(
            f"the transformer {name} has no model.safetensors, and bparse loads no pickle; "
            "convert it, or name another"
        )
    return folder


def weights_checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in _weight_files(folder):
        with open(path, "rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _weight_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors"))


def _from_hub(name: str) -> Path:
    from huggingface_hub import hf_hub_download, model_info, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "config.json")
        if isinstance(cached, str) and _weight_files(Path(cached).parent):
            return Path(cached).parent
        log.warning(f"downloading the transformer {name} from the Hugging Face hub")
        # File by file, since some mirrors cannot list a whole snapshot. The weights and
        # config.json come last, since they are taken to mean that the download is whole.
        files = [file.rfilename for file in model_info(name).siblings or []]
        files.sort(key=lambda file: (file == "config.json", file.endswith(".safetensors")))
        paths = [hf_hub_download(name, file) for file in files if _FILE.fullmatch(file)]
        return Path(paths[-1]).parent
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        raise ModelError(
            f"cannot get the transformer {quote(name)} ({type(error).__name__}); check the name "
            "and the network, or name a folder that holds it"
        ) from None
