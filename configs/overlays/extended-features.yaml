# The extended features of Kiperwasser & Goldberg 2016.
for: [arc-hybrid, tbmin, tbext]
features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L, s2R, b0L]
