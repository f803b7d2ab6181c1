import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.messages import print_json, print_pairs
from bilstm_parser.io.overwriting import check_outputs


@click.command()
@click.argument("model")
@options.as_json
def info(model: str, as_json: bool) -> None:
    """Check MODEL, and show what it holds and how it was trained.

    \b
    Example:
      bparse info model
    """
    from bilstm_parser import native
    from bilstm_parser.runtime.layers.quantized import chosen_precision
    from bilstm_parser.stored.catalogue import archive_named, locate
    from bilstm_parser.stored.model import Model, holds_parser, stored_tagger

    check_outputs(["-"], [locate(model)])
    archive = archive_named(model)
    facts: dict[str, Any] = {"format_version": archive.version, "kernels": native.kernels()}
    if holds_parser(archive):
        loaded = Model.from_archive(archive, model)
        vocabulary, tagger = loaded.vocabulary, loaded.tagger
        card = {key: value for key, value in asdict(loaded.card).items() if value}
        facts = {**({"card": card} if card else {}), "arch": loaded.config.arch, **facts}
        quantizable = loaded.network.large_matrices()
        facts["precision"] = chosen_precision("auto") if quantizable else "float32"
        facts["weights"] = sum(array.size for array in loaded.weights.values())
        facts["vocabulary"] = {
            **{name: len(getattr(vocabulary, name)) for name in ("words", "tags", "labels")},
            "grams": len(vocabulary.grams),
            "vectors": len(vocabulary.vector_words),
            "root_labels": vocabulary.root_labels,
            "single_root": vocabulary.single_root,
        }
        facts["reads_raw_text"] = loaded.tokenizer is not None
        facts["further_columns"] = list(loaded.columns)
        facts["ud_rules"] = list(loaded.rules.names) if loaded.rules else []
        facts |= {"training": loaded.training, "config": loaded.config.to_dict()}
        if "layer" in vocabulary.transformer:  # the encoder may have fewer than the setting asks
            facts["config"]["transformer_layer"] = vocabulary.transformer["layer"]
    else:
        tagger = stored_tagger(archive, model)
    facts["tagger"] = tagger and {"tags": len(tagger.tags), "features": len(tagger.features)}
    if not tagger and loaded.can_tag:
        facts["tagger"] = {"tags": len(vocabulary.tags), "features": 0}
    if as_json:
        print_json(facts)
    else:
        print_pairs(_outline(facts))


def _outline(facts: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[str, str]]:
    for name, value in facts.items():
        if isinstance(value, dict) and depth < 2:
            yield "  " * depth + _show(name), ""
            yield from _outline(value, depth + 1)
        elif isinstance(value, tuple):  # the card's sentences, each on a line
            for number, line in enumerate(value):
                yield "" if number else "  " * depth + name, line
        else:
            yield "  " * depth + _show(name), _show(value)


def _show(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    plain = isinstance(value, str) and value.isprintable()
    return str(value) if plain else json.dumps(value, ensure_ascii=False)
