"""Files, text, locks and the container of model files."""
