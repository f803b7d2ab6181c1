# All surface features of Falenska & Kuhn 2019.
for: [gbmin, gbsibl]
surface: [dist, h±1, d±1, h±2, d±2]
