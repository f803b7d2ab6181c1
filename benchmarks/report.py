"""Print Markdown tables of the results.json files that speed.py wrote, and draw their plots."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median

import click
from parts import Record

PEER_NAMES = {"udpipe": "UDPipe", "spacy": "spaCy"}
TEXT_SCORES = {"tokens": "Tokens", "sentences": "Sentences", "upos": "UPOS", "xpos": "XPOS"}
TEXT_SCORES |= {"lemmas": "Lemmas", "uas": "UAS", "las": "LAS"}
METHOD = """\
Figures are medians, with the least and the greatest in brackets where there was more than one
round. Systems take turns within a round, on one core and one thread; only `--jobs` is not pinned.
Words/s and MB are those of the whole process, and start-up is the whole process on one sentence.
Training is the pass over the data alone, for spaCy at its full batch size of 1,000 words. LAS is
the official one, on the test file; "one epoch" is far from a parser's best. Input with gold tags
has every column but the trees, and the other only ID and FORM. UDPipe parses greedily.

The share of matrix speed is 2 × multiply-adds per word × words/s over the core's GFLOPS. Every
weight outside the embedding tables and the bias vectors is one multiply-add per word, also where a
cache saves it. Work on pairs of words is not counted."""


def spread(values: Sequence[float], form: str = ",.0f") -> str:
    limits = f" ({min(values):{form}}–{max(values):{form}})" if len(values) > 1 else ""
    return f"{median(values):{form}}{limits}"


def speeds(words: int, seconds: Iterable[float], less: float = 0) -> list[float]:
    return [words / (time - less) for time in seconds]


def table(heads: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [heads, ["---"] + ["--:"] * (len(heads) - 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def title(name: str) -> str:
    return PEER_NAMES.get(name, f"`{name}`")


def parsing(part: Record) -> Iterator[str]:
    words, systems = part["inputs"]["long"]["words"], part["systems"]
    speed = {name: speeds(words, row["seconds"]) for name, row in systems.items()}
    peers = [name for name in PEER_NAMES if name in systems]
    yield table(
        [
            *("Parser", "Precision", "Tags", "Words/s", "Rounds"),
            *(f"× {title(peer)}" for peer in peers),
            *("Start-up, s", "MB", "LAS"),
        ],
        (
            [
                *(title(name), row["precision"] or "", row["tags"]),
                *(spread(speed[name]), len(speed[name])),
                *(f"{median(speed[name]) / median(speed[peer]):.2f}" for peer in peers),
                *(spread(row["startup_seconds"], ".2f"), spread(row["megabytes"])),
                f"{row['las']:.2f}" + " (one epoch)" * row["one_epoch"],
            ]
            for name, row in systems.items()
        ),
    )
    yield f"`bparse --help` takes {spread(part['help_seconds'], '.3f')} s."
    yield f"The core multiplies float32 matrices at {spread(part['gflops'])} GFLOPS."
    for name, row in systems.items():
        if count := sum(row.get("multiply_adds", {}).values()):
            share = 2 * count * median(speed[name]) / 1e9 / median(part["gflops"])
            yield f"{title(name)} reaches {share:.0%} of it, with {count:,} multiply-adds per word."


def repetition(part: Record) -> Iterator[str]:
    """Also without start-up, which weighs more on the shorter input."""
    systems = {name: row for name, row in part["systems"].items() if "single_pass_seconds" in row}
    heads, rows = ["Input", "Words", "Types", "Form seen before"], []
    for name in systems:
        heads += f"{title(name)}, words/s", "Without start-up"
    for label, kind, key in (
        ("As above", "long", "seconds"),
        ("A single pass", "single_pass", "single_pass_seconds"),
    ):
        words, types = (part["inputs"][kind][count] for count in ("words", "types"))
        rows.append([label, f"{words:,}", f"{types:,}", f"{1 - types / words:.1%}"])
        for row in systems.values():
            for less in 0, median(row["startup_seconds"]):
                rows[-1].append(spread(speeds(words, row[key], less)))
    yield table(heads, rows)


def training(part: Record) -> Iterator[str]:
    systems = part["systems"]
    peers = {name: systems[name]["words_per_second"] for name in PEER_NAMES if name in systems}
    heads = f"Training on {part['words']:,} words", "Words/s", "Rounds"
    rows = []
    for name, row in systems.items():
        speed = row["words_per_second"]
        ratios = (f"{median(speed) / median(peer):.2f}" for peer in peers.values())
        rows.append([title(name), spread(speed), len(speed), *ratios, spread(row["megabytes"])])
    yield table([*heads, *(f"× {title(peer)}" for peer in peers), "MB"], rows)


def raw_text(part: Record) -> Iterator[str]:
    systems, stages = part["systems"], part["stages"]
    speed = {name: speeds(part["words"], row["seconds"]) for name, row in systems.items()}
    yield f"From raw text to all columns, on {part['words']:,} words of {part['text']}:"
    yield table(
        [
            "System",
            "Words/s",
            "Rounds",
            "`bparse` is ×",
            "Start-up, s",
            "MB",
            *TEXT_SCORES.values(),
        ],
        (
            [
                title(name) + " (one epoch)" * row["one_epoch"],
                *(spread(speed[name]), len(speed[name])),
                f"{median(speed['bparse']) / median(speed[name]):.1f}",
                *(spread(row["startup_seconds"], ".2f"), spread(row["megabytes"])),
                *(f"{row['scores'][key]:.2f}" for key in TEXT_SCORES),
            ]
            for name, row in systems.items()
        ),
    )
    yield (
        "The scores are on the raw text of the test file. spaCy learned from OntoNotes, whose "
        "trees and labels are not UD's, so its UAS and LAS say little."
    )
    ranked = sorted(stages.items(), key=lambda stage: -stage[1])
    total = sum(stages.values())
    yield table(["Stage", "Share"], ([name, f"{seconds / total:.0%}"] for name, seconds in ranked))


def jobs(part: Record) -> Iterator[str]:
    for source, key in ("a file", "seconds"), ("a pipe", "piped_seconds"):
        one, two = (speeds(part["words"], part[key][count]) for count in "12")
        yield (
            f"From {source}, {title(part['system'])} parses {spread(one)} words/s with `--jobs 1` "
            f"and {spread(two)} with `--jobs 2`: {median(two) / median(one):.2f} times as many."
        )
    yield "The outputs " + ("are identical." if part["identical"] else "**differ**.")


def lengths(part: Record) -> Iterator[str]:
    yield "Microseconds per word by sentence length, without start-up:"
    rows = (
        [title(name), *map(spread, row.values()), min(map(len, row.values()))]
        for name, row in part.items()
    )
    yield table(["Parser", *next(iter(part.values())), "Rounds"], rows)


SECTIONS = (
    *(("text", raw_text), ("parse", parsing), ("parse", repetition)),
    *(("train", training), ("jobs", jobs), ("lengths", lengths)),
)


@click.command(help=__doc__)
@click.argument("files", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True)
@click.option("--plots", "folder", type=Path, help="A folder for the plots. Needs matplotlib.")
@click.option("--format", "kind", type=click.Choice(["svg", "png"]), default="svg")
def main(files: tuple[Path, ...], folder: Path | None, kind: str) -> None:
    runs = [json.loads(path.read_text()) for path in files]
    for run in runs:
        versions = (f"{name} {version}" for name, version in run.get("versions", {}).items())
        print(f"### {run['treebank']}\n\n{', '.join([run['processor'], *versions])}.\n")
        for part, section in SECTIONS:
            if run.get(part):
                print(*section(run[part]), sep="\n\n", end="\n\n")
    print(METHOD)
    if folder:
        import plots

        plots.draw(runs, folder, kind)


if __name__ == "__main__":
    main()
