"""Counts, splits, upper bounds and significance."""
