"""The parameters of a request, from its address and its body.

Starlette's own forms would not do: they read the unescaped UTF-8 of `curl --data` as Latin-1, let
invalid bytes pass, and write large uploads to the disk.
"""

from urllib.parse import parse_qsl

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header

from bilstm_parser.errors import DataError, quote

_URL_ENCODED, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
_MOST_PARAMETERS = 100


def read_parameters(query: bytes, content_type: str, body: bytes) -> dict[str, str]:
    try:
        return _url_encoded(query) | (_form(content_type, body) if body else {})
    except UnicodeError:
        raise DataError("the request is not valid UTF-8; send the text in that encoding") from None
    except (FormParserError, ValueError):
        raise DataError(
            f"the form is malformed, or has over {_MOST_PARAMETERS} parameters; "
            "let your HTTP library encode it"
        ) from None


def _form(content_type: str, body: bytes) -> dict[str, str]:
    kind, options = parse_options_header(content_type or _URL_ENCODED)
    if kind.lower() == _URL_ENCODED.encode():
        return _url_encoded(body)
    if kind.lower() == _MULTIPART.encode():
        return _multipart(options.get(b"boundary"), body)
    raise DataError(
        f"cannot read a body of type {quote(content_type)}; send {_URL_ENCODED} or {_MULTIPART}"
    )


def _url_encoded(data: bytes) -> dict[str, str]:
    pairs = parse_qsl(
        data.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_PARAMETERS
    )
    return dict(pairs)


def _multipart(boundary: bytes | None, body: bytes) -> dict[str, str]:
    pairs: list[tuple[str, str]] = []
    ends = []

    def add(part: Field | File) -> None:
        if len(pairs) == _MOST_PARAMETERS:
            raise ValueError
        if isinstance(part, File):
            part.file_object.seek(0)
        value = part.file_object.read() if isinstance(part, File) else part.value
        pairs.append(((part.field_name or b"").decode(), (value or b"").decode()))

    in_memory = {"MAX_MEMORY_FILE_SIZE": len(body)}
    parser = FormParser(_MULTIPART, add, add, lambda: ends.append(True), boundary, config=in_memory)
    parser.write(body)
    if not ends:  # or else a form that was cut short would lose its last parameters unnoticed
        raise ValueError
    return dict(pairs)
