"""The experiments: from corpora and outputs to count tables."""
