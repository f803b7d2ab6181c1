import click

from bilstm_parser.cli import options


@click.command()
@click.argument("query")
@click.argument("paths", metavar="[FILE|FOLDER]...", nargs=-1)
@click.option("--enhanced", is_flag=True, help="Follow the edges in DEPS, not those of the tree.")
@click.option("--tsv", is_flag=True, help="Write a table with a row for each match.")
@click.option("--conllu", is_flag=True, help="Write the sentences that have a match.")
@click.option(
    "--count", "keys", multiple=True, metavar="KEY[,KEY]...",
    help="Count the values of keys such as X.lemma. Two keys also get their logDice.",
)  # fmt: skip
@click.option("-o", "--output", default="-", metavar="FILE", help="The file to write.")
@options.jobs
@options.encoding
@options.skip_invalid
@options.quiet
def search(
    query: str,
    paths: tuple[str, ...],
    enhanced: bool,
    tsv: bool,
    conllu: bool,
    keys: tuple[str, ...],
    output: str,
    jobs: int,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Find QUERY in the trees of CoNLL-U files, or of standard input.

    QUERY is a request in the syntax of Grew, which docs/search.md describes. The result is a
    concordance, with a line for each match.

    \b
    Examples:
      bparse search 'pattern { V [upos=VERB]; V -[nsubj]-> S; V -[obj]-> O }' parsed.conllu --tsv
      bparse search 'pattern { N [lemma=eye]; N -[amod]-> A }' parsed/ --count A.lemma
    """
    from bilstm_parser.io.input_files import files_in
    from bilstm_parser.io.overwriting import check_outputs
    from bilstm_parser.readers import InputOptions
    from bilstm_parser.readers.conllu_documents import ConlluReader
    from bilstm_parser.searching.reports import base, concordance, counts, sentences, table
    from bilstm_parser.searching.stream import Search
    from bilstm_parser.searching.syntax import read_query

    if tsv + conllu + bool(keys) > 1:
        raise click.UsageError("give only one of --tsv, --conllu and --count")
    # Under an ASCII locale, the bytes of other letters arrive undecoded.
    request = read_query(query.encode("utf-8", "surrogateescape").decode("utf-8", "replace"))
    reader = ConlluReader(InputOptions("conllu", encoding, skip_invalid))
    files = files_in(paths or ["-"], output)
    check_outputs([output], [file.path for file in files])
    report: base.Report = concordance.Concordance(request)
    if tsv:
        report = table.MatchTable(request, reader.metadata_names(files))
    elif conllu:
        report = sentences.MatchingSentences(request)
    elif keys:
        report = counts.Frequencies(request, keys)
    Search(request, enhanced).write(reader, files, report, output, jobs)
