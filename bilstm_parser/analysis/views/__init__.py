"""Tables and trees for the terminal, for other programs, as plots and as a page."""
