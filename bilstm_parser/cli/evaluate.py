from dataclasses import asdict

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.messages import print_json, print_pairs


@click.command("eval")
@click.argument("gold")
@click.argument("predicted", required=False)
@click.option("--model", metavar="MODEL", help="Parse GOLD with this model, and score that.")
@click.option(
    "--tags", type=click.Choice(["predicted", "given"]), show_default="predicted",
    help="With --model: predict UPOS, or take it from GOLD.",
)  # fmt: skip
@options.beam
@options.precision
@click.option("--no-punct", is_flag=True, help="Leave out words whose gold tag is punctuation.")
@options.as_json
@options.encoding
@options.quiet
def evaluate(
    gold: str,
    predicted: str | None,
    model: str | None,
    tags: str | None,
    beam: int,
    precision: str,
    no_punct: bool,
    as_json: bool,
    encoding: str,
) -> None:
    """Score PREDICTED, or a model, against GOLD.

    Official LAS cuts labels at the colon; the papers compare whole labels.

    \b
    Examples:
      bparse eval test.conllu out.conllu
      bparse eval --model model test.conllu --json
    """
    from bilstm_parser.scoring.scorer import METRICS, align, score
    from bilstm_parser.treebank.reader import Reader

    reader = Reader(encoding)
    conditions = {"punctuation": "left out" if no_punct else "counted", "tokens": "gold"}
    if model is not None and predicted is None:
        from bilstm_parser.pipeline.model import Model
        from bilstm_parser.pipeline.options import Options
        from bilstm_parser.pipeline.pipeline import Pipeline
        from bilstm_parser.pipeline.stage import Counts

        pipeline = Pipeline(Model.load(model), Options(tags or "predicted", beam, precision))
        counts = Counts()
        scores = score(pipeline.predictions(reader.read(gold), counts), not no_punct)
        conditions["tags"] = "predicted" if counts.tagged else "given"
        if pipeline.model.network.reads_gold:
            conditions["note"] = "a diagnostic: this ablated model reads the gold tree"
    elif model is not None or predicted is None:
        raise click.UsageError("give either GOLD PREDICTED or --model MODEL GOLD")
    elif tags or beam > 1 or precision != "auto":
        raise click.UsageError("--tags, --beam and --precision apply only with --model")
    elif gold == predicted == "-":
        raise click.UsageError("only one of GOLD and PREDICTED can be standard input")
    else:
        scores = score(align(reader.read(gold), reader.read(predicted)), not no_punct)

    figures = asdict(scores)
    if as_json:
        print_json(figures | conditions)
        return
    labels = METRICS | {"upos": "UPOS", "exact_match": "Exact match"}
    print_pairs(
        [
            *((label, f"{figures[name]:6.2f}") for name, label in labels.items()),
            ("Scored", f"{scores.words:,} words in {scores.sentences:,} sentences"),
            *((name.capitalize(), value) for name, value in conditions.items()),
        ]
    )
