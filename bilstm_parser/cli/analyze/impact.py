from typing import Any

import click

from bilstm_parser.cli.analyze import inputs, results


@click.command()
@inputs.files("MODEL... GOLD")
@click.option(
    "--on", type=click.Choice(["decisions", "vectors"]), default="decisions",
    help="The scores of chosen arcs or transitions, by position; or BiLSTM vectors, by distance "
    "and gold relation.",
)  # fmt: skip
@click.option(
    "--sentence", metavar="ID", help="Only this sentence, as a heat map: its sent_id or number."
)
@results.plot
@results.forms
@results.top("Positions", "15, or 10 for graph parsers")
@inputs.reading
def impact(files: tuple[str, ...], on: str, sentence: str | None, **given: Any) -> None:
    """Which words move a BiLSTM's vectors and a parser's decisions.

    A word's impact is its share of the gradient at the inputs, in percent.

    \b
    Examples:
      bparse analyze impact tbmin.model gbmin.model dev.conllu --plot impact.pdf
      bparse analyze impact model dev.conllu --on vectors --sentence 7 --plot heat.svg
    """
    from bilstm_parser.analysis import impact_tables
    from bilstm_parser.analysis.impact import gradient_cost
    from bilstm_parser.cli.progress import impact_progress

    gold_first = [paths[-1:] + paths[:-1] for paths in inputs.split_at(files, inputs.POOL)]
    if min(map(len, gold_first)) < 2:
        raise click.UsageError("give at least one model, then a gold file")
    if given["top"] and (on == "vectors" or sentence is not None):
        raise click.UsageError(
            "--top ranks positions; leave it out with --on vectors or --sentence"
        )
    subjects, display = results.begin(gold_first, only_models=True, **given)
    if display.plot:
        from bilstm_parser.analysis.views import plots
    gold, systems = subjects.gold, subjects.systems
    impact_tables.check(systems)
    if sentence is None:
        measure = impact_tables.on_vectors if on == "vectors" else impact_tables.on_decisions
        with impact_progress(len(systems) * gradient_cost(gold.sentences)) as advance:
            table = measure(systems, gold.treebanks, subjects.tags, advance)
    else:
        index = gold.find(sentence)
        chosen = gold.sentences[index]
        if display.plot and len(chosen) > plots.HEAT_MAP_WORDS:
            limit = f"a heat map holds at most {plots.HEAT_MAP_WORDS} words"
            raise chosen.fault(0, f"{limit}; use --tsv without --plot")
        with impact_progress(len(systems) * gradient_cost([chosen])) as advance:
            table = impact_tables.in_sentence(systems, gold, index, on, subjects.tags, advance)
    if display.plot:
        display.draw(plots.impact(table.top(display.top)))
    display.show([table], subjects.conditions())
