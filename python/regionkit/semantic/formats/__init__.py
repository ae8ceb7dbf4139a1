"""The files that describe a semantic dataset: class names, colours and label maps."""
