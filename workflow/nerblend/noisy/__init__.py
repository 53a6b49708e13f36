"""Training data labelled from a dictionary, or from articles' gene lists."""
