from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from bilstm_parser import __version__
from bilstm_parser.cli import options
from bilstm_parser.cli.messages import print_json, print_pairs
from bilstm_parser.io.overwriting import check_outputs

if TYPE_CHECKING:
    from bilstm_parser.scoring.scores import EvalReport

_SHARED_TASK_LABELS = {
    "tokens": "Token F1",
    "sentences": "Sentence F1",
    "words": "Word F1",
    "xpos": "XPOS",
    "ufeats": "UFeats",
    "alltags": "AllTags",
    "lemmas": "Lemmas",
    "clas": "CLAS",
    "mlas": "MLAS",
    "blex": "BLEX",
    "elas": "ELAS",
    "eulas": "EULAS",
}


@click.command("eval")
@click.argument("gold")
@click.argument("predicted", required=False)
@click.option("--model", metavar="MODEL", help="Parse GOLD with this model, and score that.")
@click.option(
    "--input", "input_format", type=click.Choice(["conllu", "text"]), default="conllu",
    help="With --model: start from the words of GOLD, or from its raw text.",
)  # fmt: skip
@click.option(
    "--tags", type=click.Choice(["predicted", "given"]), show_default="predicted",
    help="With --model: predict UPOS, or take it from GOLD.",
)  # fmt: skip
@options.ud_rules
@options.beam
@options.precision
@options.no_punct
@options.as_json
@options.encoding
@options.quiet
def evaluate(
    gold: str,
    predicted: str | None,
    model: str | None,
    input_format: str,
    tags: str | None,
    ud_rules: bool,
    beam: int,
    precision: str,
    no_punct: bool,
    as_json: bool,
    encoding: str,
) -> None:
    """Score PREDICTED, or a model, against GOLD.

    Official LAS cuts labels at the colon; the papers compare whole labels. Where the tokens or
    sentences differ, words are aligned as in the CoNLL 2018 shared task, and each score is an F1.

    \b
    Examples:
      bparse eval test.conllu out.conllu
      bparse eval --model model test.conllu --json
      bparse eval --model model test.conllu --input text
    """
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.scoring.scores import evaluate_output

    check_outputs(["-"], [gold, predicted, model])
    reader = Reader(encoding)
    if model is not None and predicted is None:
        from bilstm_parser.pipeline.evaluation import evaluate_model
        from bilstm_parser.pipeline.options import Options
        from bilstm_parser.stored.model import Model

        chosen = Options(tags or "predicted", beam, precision, ud_rules=ud_rules)
        report = evaluate_model(Model.load(model), chosen, gold, reader, not no_punct, input_format)
    elif model is not None or predicted is None:
        raise click.UsageError("give either GOLD PREDICTED or --model MODEL GOLD")
    elif tags or beam > 1 or precision != "auto" or not ud_rules or input_format != "conllu":
        raise click.UsageError(
            "--input, --tags, --beam, --precision and --no-ud-rules apply only with --model"
        )
    elif gold == predicted == "-":
        raise click.UsageError("only one of GOLD and PREDICTED can be standard input")
    else:
        report = evaluate_output(gold, predicted, reader, not no_punct)
    if as_json:
        facts = {"official": report.is_official, "model": model, "version": __version__}
        print_json(asdict(report.scores) | report.conditions | facts)
    else:
        _print_table(report)


def _print_table(report: "EvalReport") -> None:
    from bilstm_parser.scoring.scorer import METRICS

    scores = report.scores
    labels = METRICS | {"upos": "UPOS", "exact_match": "Exact match"}
    if not report.is_official:
        labels["las"] = "LAS (no subtypes)"
    figures = {label: getattr(scores, name) for name, label in labels.items()}
    if report.conditions["punctuation"] == "counted":  # as it always is in these metrics
        for name, label in _SHARED_TASK_LABELS.items():
            figures[label] = None if name in report.empty_metrics else scores.f1[name]
    conditions = {name.replace("_", " "): value for name, value in report.conditions.items()}
    print_pairs(
        [
            *((label, f"{value:6.2f}") for label, value in figures.items() if value is not None),
            ("Scored", f"{scores.words:,} words in {scores.sentences:,} sentences"),
            *((name.capitalize(), value) for name, value in conditions.items()),
        ]
    )
