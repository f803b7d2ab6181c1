"""Okabe and Ito's colours, which stay apart under colour blindness. Shapes repeat what they say."""

BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
SERIES = BLUE, VERMILION, GREEN, PURPLE, "#000000", "#E69F00", "#56B4E9"
MARKERS = "os^DvP*X"
INK, GREY, PALE = "#222222", "#666666", "#E2E2E2"
HIGHLIGHT = "#FFF2A8"
