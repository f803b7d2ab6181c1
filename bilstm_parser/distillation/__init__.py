"""From a treebank and plain text to a small, fast model, by way of a teacher."""
