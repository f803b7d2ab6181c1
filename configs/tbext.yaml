# Arc-standard with SWAP and the extended features (Falenska & Kuhn 2019).
arch: tbext
extends: tbmin
features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L, s2R, b0L]
