"""The names of what is counted and listed. The workflow reads them without loading NumPy."""

EXACT_COUNTS = ("gold", "found", "exact")
ENTITY_COUNTS = (*EXACT_COUNTS, "left", "right")
RELAXED_COUNTS = ("overlap_gold", "overlap_found", "token_gold", "token_found", "token_exact")
EXAMPLE_COLUMNS = (
    "type", "kind", "document", "before", "text", "after", "gold_text", "gold_type", "found_type"
)  # fmt: skip
