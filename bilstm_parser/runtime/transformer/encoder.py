"""A frozen encoder: a vector for each word, from the mean of some layers over its pieces."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from bilstm_parser.errors import ModelError
from bilstm_parser.runtime.layers.quantized import chosen_precision
from bilstm_parser.runtime.transformer.int8 import quantize

Pieces = list[int]
_LONGEST_WINDOW = 512
_MOST_WORD_PIECES = 16
_BATCH_PIECES = 512
_SAMPLE_SHAPE = 4, 30


class Encoder:
    """Not for several threads at once."""

    def __init__(self, folder: Path, last_layer: int, mixed_layers: int) -> None:
        transformers.logging.set_verbosity_error()  # it would list the layers that we leave out
        transformers.logging.disable_progress_bar()
        safely = {"local_files_only": True, "trust_remote_code": False}
        try:
            config = transformers.AutoConfig.from_pretrained(folder, **safely)
            config.num_hidden_layers = min(last_layer, config.num_hidden_layers)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, add_prefix_space=True, split_special_tokens=True, **safely
            )
            self._model = transformers.AutoModel.from_pretrained(
                folder, config=config, use_safetensors=True, **safely
            )
            self._model.float().eval().requires_grad_(False)
            self._first_layer = max(1, config.num_hidden_layers - mixed_layers + 1)
            self._opening, self._closing = self._special_pieces()
            positions = getattr(config, "max_position_embeddings", _LONGEST_WINDOW)
            # RoBERTa's positions start at 2.
            self._window = min(_LONGEST_WINDOW, positions - 2) - len(self._opening + self._closing)
            self.width = self._run_sample().shape[-1]
        except Exception as error:  # a broken folder can fail anywhere in the library
            cause = str(error).strip().partition("\n")[0].partition(". ")[0]
            raise ModelError(
                f"cannot use {folder} as a transformer ({cause}); name an encoder that needs "
                "no code of its own, such as FacebookAI/xlm-roberta-base"
            ) from None
        if chosen_precision("auto") == "int8":
            quantize(self._model, self._run_sample)

    def features(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float16]]:
        """[word, value] for each sentence."""
        pieces_of = self._pieces(list({form for forms in sentences for form in forms}))
        sequences = [[piece for form in forms for piece in pieces_of[form]] for forms in sentences]
        found = []
        for forms, vectors in zip(sentences, self._vectors(sequences), strict=True):
            counts = np.array([len(pieces_of[form]) for form in forms])
            sums = np.add.reduceat(vectors, np.cumsum(counts) - counts)
            found.append((sums / counts[:, None]).clip(-6e4, 6e4).astype(np.float16))
        return found

    def _pieces(self, forms: list[str]) -> dict[str, Pieces]:
        alone = [[form] for form in forms]
        found = self._tokenizer(alone, is_split_into_words=True, add_special_tokens=False)
        unknown = [self._tokenizer.unk_token_id or 0]  # for a word that gives no piece
        pairs = zip(forms, found["input_ids"], strict=True)
        return {form: pieces[:_MOST_WORD_PIECES] or unknown for form, pieces in pairs}

    def _vectors(self, sequences: list[Pieces]) -> list[NDArray[np.float32]]:
        """[piece, value] for each. A long one is read in windows that overlap by half."""
        step, windows = self._window // 2, []
        for number, pieces in enumerate(sequences):
            for start in range(0, max(1, len(pieces) - self._window + step), step):
                windows.append((number, start, pieces[start : start + self._window]))
        found = [np.empty((len(pieces), self.width), np.float32) for pieces in sequences]
        outputs = self._in_batches([pieces for _, _, pieces in windows])
        for (number, start, pieces), vectors in zip(windows, outputs, strict=True):
            skipped = step // 2 if start else 0  # the window before saw more on their left
            found[number][start + skipped : start + len(pieces)] = vectors[skipped:]
        return found

    def _in_batches(self, windows: list[Pieces]) -> list[NDArray[np.float32]]:
        """A batch holds windows of one length, since padding leaks into some encoders."""
        found: dict[int, NDArray[np.float32]] = {}
        order = sorted(range(len(windows)), key=lambda index: len(windows[index]))
        for length, group in itertools.groupby(order, key=lambda index: len(windows[index])):
            alike, size = list(group), max(1, _BATCH_PIECES // length)
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                found |= zip(batch, self._run([windows[index] for index in batch]), strict=True)
        return [found[index] for index in range(len(windows))]

    def _run(self, windows: list[Pieces]) -> NDArray[np.float32]:
        """[window, piece, value]"""
        ids = torch.tensor([self._opening + pieces + self._closing for pieces in windows])
        with torch.no_grad():
            layers = self._model(input_ids=ids, output_hidden_states=True).hidden_states
        own = slice(len(self._opening), len(self._opening) + len(windows[0]))
        return torch.stack(layers[self._first_layer :]).mean(dim=0)[:, own].numpy()

    def _run_sample(self) -> NDArray[np.float32]:
        """On pieces from all over the vocabulary, so that it suits any language."""
        count, length = _SAMPLE_SHAPE
        ordinary = np.setdiff1d(range(self._tokenizer.vocab_size), self._tokenizer.all_special_ids)
        places = np.geomspace(1, len(ordinary), count * min(length, self._window)).astype(int) - 1
        mixed = np.random.RandomState(0).permutation(ordinary[places])
        return self._run(mixed.reshape(count, -1).tolist())

    def _special_pieces(self) -> tuple[Pieces, Pieces]:
        found: Any = self._tokenizer("a", return_special_tokens_mask=True)
        ids, special = found["input_ids"], found["special_tokens_mask"]
        return ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
