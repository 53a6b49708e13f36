"""Training data labelled from gene lists."""
