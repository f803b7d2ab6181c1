"""Spreading work over local processes or a Dask cluster, in order."""
