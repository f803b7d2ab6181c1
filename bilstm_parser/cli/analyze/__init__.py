import click

from bilstm_parser.cli.analyze.compare import compare
from bilstm_parser.cli.analyze.confidence import confidence
from bilstm_parser.cli.analyze.errors import errors
from bilstm_parser.cli.analyze.impact import impact
from bilstm_parser.cli.analyze.length import length
from bilstm_parser.cli.analyze.report import report
from bilstm_parser.cli.analyze.suspects import suspects
from bilstm_parser.cli.analyze.trees import trees


@click.group(commands=[length, errors, compare, confidence, suspects, impact, trees, report])
def analyze() -> None:
    """Show where a parser errs, and what its BiLSTM knows.

    PREDICTED is any parser's CoNLL-U output for GOLD, or a bparse model, which then parses GOLD.
    To pool treebanks, repeat the files for each after a +, in the same order.

    \b
    Examples:
      bparse analyze report dev.conllu gbmin.model tbmin.model -o report.html
      bparse analyze length en.conllu en-out.conllu + ko.conllu ko-out.conllu
    """
