"""A stored model, with its card, the catalogue of packaged ones, and its migrations."""
