# Second-order graph-based parser with sibling parts (Falenska & Kuhn 2019).
arch: gbsibl
extends: gbmin
siblings: true
