"""Mirror look-up, checked downloads and PubMed."""
