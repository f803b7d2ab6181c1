"""The presets, installed as `bilstm_parser.configs`. They are the only copy of the defaults."""
