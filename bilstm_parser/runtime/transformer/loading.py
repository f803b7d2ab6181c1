"""An encoder's tokeniser and weights as transformers loads them, or the cause why it cannot."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import transformers

from bilstm_parser.errors import BparseError, ModelError, counted
from bilstm_parser.extras import require
from bilstm_parser.runtime.transformer.files import CONFIG, SENTENCEPIECE, EncoderFiles

_SAFELY = {"local_files_only": True, "trust_remote_code": False}
_COPY_AGAIN = "copy or download the transformer again, with all its files"


@contextmanager
def blaming(failure: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (BparseError, MemoryError):
        raise
    except Exception as error:  # a broken folder can fail anywhere in the library
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        advice = "install that package" if isinstance(error, ImportError) else remedy
        raise ModelError(f"{failure} ({cause}); {advice}") from None


def load_config(files: EncoderFiles) -> Any:
    transformers.logging.set_verbosity_error()  # it would list the layers that we leave out
    transformers.logging.disable_progress_bar()
    remedy = "upgrade transformers, or name another encoder"
    if "auto_map" in files.settings(CONFIG):
        remedy = (
            "name an encoder that needs no code of its own, such as FacebookAI/xlm-roberta-base"
        )
    with blaming(f"cannot use {files.folder / CONFIG}", remedy):
        return transformers.AutoConfig.from_pretrained(files.folder, **_SAFELY)


def load_tokenizer(files: EncoderFiles) -> Any:
    if any(map(files.has, SENTENCEPIECE)) and not files.has("tokenizer.json"):
        purpose = f"the tokeniser of {files.folder}"
        require(purpose, "sentencepiece", "google.protobuf", extra="transformer")
    if files.has("vocab.txt") and files.needs_bpe_codes() and not files.has("bpe.codes"):
        raise ModelError(f"the tokeniser of {files.folder} lacks bpe.codes; {_COPY_AGAIN}")
    with blaming(f"cannot load the tokeniser of {files.folder}", _COPY_AGAIN):
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            files.folder, add_prefix_space=True, split_special_tokens=True, **_SAFELY
        )
    # Without its files, the library makes a tokeniser that knows only the special pieces.
    names = sorted(tokenizer.vocab_files_names.values())
    if names and not any(map(files.has, [*names, "tokenizer.json", *SENTENCEPIECE])):
        raise ModelError(
            f"{files.folder} lacks the tokeniser's files ({', '.join(names)}); {_COPY_AGAIN}"
        )
    return tokenizer


def load_model(files: EncoderFiles, config: Any) -> Any:
    """Of a model with a decoder, such as T5, only the encoder."""
    has_own_class = type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
    kind = transformers.AutoModelForTextEncoding if has_own_class else transformers.AutoModel
    with blaming(f"cannot load the weights of {files.folder}", _COPY_AGAIN):
        model, report = kind.from_pretrained(
            files.folder, config=config, use_safetensors=True, output_loading_info=True, **_SAFELY
        )
    # The library draws what is missing at random. No feature passes through these two parts.
    missing = [key for key in report["missing_keys"] if not key.startswith(("pooler.", "decoder."))]
    if missing:
        raise ModelError(
            f"the weights of {files.folder} lack {counted(len(missing), 'array')} that its "
            f"{CONFIG} calls for, such as {min(missing)}; {_COPY_AGAIN}"
        )
    if config.is_encoder_decoder and not has_own_class:
        model = model.get_encoder()
    return model.float().eval().requires_grad_(False)
