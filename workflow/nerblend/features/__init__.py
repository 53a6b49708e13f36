"""Token features, computed once for each word type."""
