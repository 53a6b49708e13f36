# Every stage of the workflow on the bundled, model-labelled sample. Nothing is downloaded.

sample: true
pathvars: {results: results/demo, logs: logs/demo}

studies:
  jnlpba:
    development_documents: null
    training: sample:jnlpba/train.iob2
    test: sample:jnlpba/test.iob2
    subsets:
      - sample:jnlpba/subsets/1978-1989.lst
      - sample:jnlpba/subsets/1990-1999.lst
      - sample:jnlpba/subsets/2000-2001.lst
      - sample:jnlpba/subsets/S1998-2001.lst
    pools:
      public:
        about: Eight simulated outputs.
        outputs:
          - sample:systems/alder.iob2
          - sample:systems/birch.iob2
          - sample:systems/cedar.iob2
          - sample:systems/elm.iob2
          - sample:systems/fir.iob2
          - sample:systems/hazel.iob2
          - sample:systems/larch.iob2
          - sample:systems/maple.iob2
    sizes: [5, 10]
    splits: 2
    parser: &parsed {parses: ["sample:parses.conllu.gz"], shards: 1}

  gene-names:
    kind: combination
    corpus: Gene names
    training: sample:fly/gold.PubTator
    development: sample:human/papers
    test: sample:human/gold.PubTator
    reading: {types: [Gene], map: {GeneProtein: Gene}}
    pools:
      trained: {taggers: [hmm, crf-basic, crf-document]}
    combiners: [exp, crf, span]
    sizes: [5]
    splits: 1

  genes-human:
    lists: ["sample:human/article_genes.tsv"]
    names: ["sample:human/gene_names.tsv"]
    abstracts: ["sample:human/abstracts.PubTator"]
    source: the sample's gene lists
    gold:
      abstracts: {files: ["sample:human/gold.PubTator"], source: sample}
      papers: {files: ["sample:human/papers"], development: [99300001], source: sample}
      bc2gm: null
    curve: &curve {fractions: [0.25, 0.5]}
    parser: *parsed

  genes-fly:
    lists: ["sample:fly/article_genes.tsv"]
    names: ["sample:fly/gene_names.tsv"]
    abstracts: ["sample:fly/abstracts.PubTator"]
    source: the sample's gene lists
    gold:
      abstracts: {files: ["sample:fly/gold.PubTator"], documents: [], source: sample}
    curve: *curve
    parser: *parsed

  sample-dictionary:
    kind: dictionary
    dictionary: sample:jnlpba/dictionary.tsv
    other_names: sample:jnlpba/other_names.txt
    text: ["sample:jnlpba/train.iob2"]
    test: sample:jnlpba/test.iob2
    curves: {fractions: [0.5], gold_documents: [10, 30], gold_tagger: crf-basic}
