"""A frozen encoder: a vector for each word, from the mean of some layers over its pieces."""

import itertools
import os
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from bilstm_parser.runtime.layers.quantized import chosen_precision
from bilstm_parser.runtime.transformer.files import EncoderFiles
from bilstm_parser.runtime.transformer.int8 import quantize
from bilstm_parser.runtime.transformer.loading import (
    blaming,
    load_config,
    load_model,
    load_tokenizer,
)

Pieces = list[int]
_LONGEST_WINDOW = 512
_MOST_WORD_PIECES = 16
_BATCH_PIECES = 512
_SAMPLE_SHAPE = 4, 30

if hasattr(os, "register_at_fork"):  # a child would wait for ever on its parent's OpenMP threads
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def _is_unspaced(form: str) -> bool:
    """Whether it is Chinese or Japanese, which no space precedes in running text."""
    is_wide = unicodedata.east_asian_width(form[0]) in ("W", "F")
    return is_wide and not unicodedata.name(form[0], "").startswith("HANGUL")


class Encoder:
    """Not for several threads at once."""

    def __init__(
        self, files: EncoderFiles, last_layer: int, mixed_layers: int, as_running_text: bool
    ) -> None:
        """Teachers of format 3 learned without `as_running_text`."""
        config = load_config(files)
        with blaming(f"cannot use {files.folder} as an encoder of text", "name another"):
            self.last_layer = config.num_hidden_layers = min(last_layer, config.num_hidden_layers)
            self._first_layer = max(1, self.last_layer - mixed_layers + 1)
            self._tokenizer = load_tokenizer(files)
            self._model = load_model(files, config)
            self._as_running_text = as_running_text
            self._before_word = " " if as_running_text and self._needs_spaces() else ""
            self._opening, self._closing = self._special_pieces()
            positions = getattr(config, "max_position_embeddings", _LONGEST_WINDOW)
            # RoBERTa's positions start at 2.
            self._window = min(_LONGEST_WINDOW, positions - 2) - len(self._opening + self._closing)
            self.width = self._run_sample().shape[-1]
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
        alone = [[self._before_word + form] for form in forms]
        found = self._tokenizer(alone, is_split_into_words=True, add_special_tokens=False)
        unknown = [self._tokenizer.unk_token_id or 0]  # for a word that gives no piece
        pieces_of = {}
        for form, pieces in zip(forms, found["input_ids"], strict=True):
            if self._as_running_text and _is_unspaced(form) and self._is_space(pieces[:1]):
                pieces = pieces[1:]  # this also halves the work
            pieces_of[form] = pieces[:_MOST_WORD_PIECES] or unknown
        return pieces_of

    def _is_space(self, pieces: Pieces) -> bool:
        return not self._tokenizer.decode(pieces).strip()

    def _needs_spaces(self) -> bool:
        """Some tokenisers ignore `add_prefix_space`, and would read each word as a suffix."""
        alone = self._tokenizer([["a"], ["b"]], is_split_into_words=True, add_special_tokens=False)
        running = self._tokenizer("a b", add_special_tokens=False)
        return list(itertools.chain(*alone["input_ids"])) != list(running["input_ids"])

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
