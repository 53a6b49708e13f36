"""Models that find entities in text."""
