"""A package that adds a tagger and a combiner to nerblend."""
