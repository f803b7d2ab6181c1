"""Running a model over documents, streams and folders."""
