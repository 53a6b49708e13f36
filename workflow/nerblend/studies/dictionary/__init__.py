"""Taggers that learn from a dictionary and unlabelled text."""
