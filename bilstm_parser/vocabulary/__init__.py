"""The words, spellings, tags and labels that a model knows, and pretrained vectors."""
