"""Gene taggers that learn from articles' gene lists."""
