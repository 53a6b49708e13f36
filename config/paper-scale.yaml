# Vlachos 2007 at its own scale: FlyBase's curated gene lists and synonyms, and 16,609 abstracts
# from PubMed. It needs a network. README.md shows how to test on the FlySlip corpora.

only: [genes-fly]
pathvars: {results: results/paper-scale, logs: logs/paper-scale}

studies:
  genes-fly:
    lists: ["source:flybase/entity_publication.tsv.gz"]
    names: ["source:flybase/fb_synonym.tsv.gz"]
    source: FlyBase curated gene lists and synonyms
    pubmed: {mirrored: null, articles: 16609, seed: 2007}
    parser: {shards: 16}
