"""The `span` combiner: score whole candidate entities, and keep the best that do not overlap."""
