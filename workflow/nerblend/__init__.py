"""Score, combine and compare named-entity taggers."""
