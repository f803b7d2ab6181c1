"""A stored model, and running it over sentences, streams and folders."""
