"""JSON in the shapes that tools write, and spaCy's DocBin, which is read as such records."""
