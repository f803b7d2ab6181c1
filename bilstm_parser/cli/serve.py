import click

from bilstm_parser.extras import require


@click.command()
@click.argument("models", metavar="[MODEL]...", nargs=-1)
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS",
    help="Where to listen. 0.0.0.0 lets other machines in, without a password.",
)  # fmt: skip
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8001, metavar="N", help="0 takes a free one."
)
@click.option(
    "--jobs", type=click.IntRange(1), default=1, metavar="N",
    help="Worker processes, for requests that come at the same time.",
)  # fmt: skip
@click.option(
    "--max-request", type=click.IntRange(1), default=8, metavar="MB",
    help="Refuse larger requests.",
)  # fmt: skip
@click.option(
    "--allow-origin", "origins", multiple=True, metavar="ORIGIN",
    help="Let the scripts of a site, such as http://localhost:3000, read the replies (CORS).",
)  # fmt: skip
def serve(
    models: tuple[str, ...],
    host: str,
    port: int,
    jobs: int,
    max_request: int,
    origins: tuple[str, ...],
) -> None:
    """Answer UDPipe's REST API, and show a page to try it.

    Without a MODEL, it offers all packaged ones, and loads each when it is first asked for.

    \b
    Example:
      bparse serve
      curl -F data=@text.txt -F tokenizer= -F tagger= -F parser= http://127.0.0.1:8001/process
    """
    require("bparse serve", "starlette", "uvicorn", "python_multipart", extra="server")
    from bilstm_parser.server import app

    app.serve(models, host, port, jobs, max_request * 1_000_000, origins)
