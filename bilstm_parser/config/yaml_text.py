"""Plain YAML: no tags, no aliases, no repeated keys, and of limited size."""

import yaml

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, quote


def load_yaml(document: str | bytes, name: str) -> object:
    if len(document) > limits.CONFIG_BYTES:
        raise ConfigError(f"{name}: larger than the limit of {limits.CONFIG_BYTES:,} bytes")
    try:
        depth = 0
        for event in yaml.parse(document, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            place = f"{name}:{event.start_mark.line + 1}" if event.start_mark else name
            if depth > limits.CONFIG_DEPTH:
                raise ConfigError(
                    f"{place}: nested deeper than the limit of {limits.CONFIG_DEPTH} levels"
                )
            # An alias can grow without bound, and no setting needs one, or a tag.
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                raise ConfigError(f"{place}: YAML aliases and tags are not read; write the value")
        _refuse_repeated_keys(yaml.compose(document, yaml.SafeLoader), name)
        return yaml.safe_load(document)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(f"{name}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise ConfigError(f"{name}: not valid YAML: {str(error).splitlines()[0]}") from None


def _refuse_repeated_keys(node: yaml.Node | None, name: str) -> None:
    """PyYAML would silently keep the last."""
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                line = key.start_mark.line + 1
                raise ConfigError(f"{name}:{line}: {quote(key.value)} is set twice; keep one")
            seen.add(str(key.value))
            _refuse_repeated_keys(value, name)
