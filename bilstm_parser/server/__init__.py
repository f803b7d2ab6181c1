"""`bparse serve`: the REST API of UDPipe, and a page to try it."""
