# What `train --related` changes: so many epochs on all the treebanks come first.
related_epochs: 12
