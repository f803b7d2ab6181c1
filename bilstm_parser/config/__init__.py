"""Settings: `schema` says what they may be, `presets` where they come from."""

# mypy: implicit-reexport
# ruff: noqa: F401

from bilstm_parser.config.presets import (
    DEFAULT_ARCH,
    architectures,
    overlay_file,
    read_value,
    resolve,
)
from bilstm_parser.config.schema import (
    PARTIAL_TREE_PARSERS,
    ArcHybridConfig,
    ArcSwapConfig,
    BiaffineConfig,
    BilstmConfig,
    ChenManningConfig,
    Config,
    GraphConfig,
    StackLstmConfig,
    from_stored,
    validate,
)
