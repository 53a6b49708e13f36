only: [chemicals, yeast]
mirrors: [resources/mirror]
sources: {downloads: downloads, attempts: 3, wait: 2, timeout: 10}
evidence: {resamples: 200, permutations: 199, seed: 1}
ablations: false
sample: true
pathvars: {results: out, logs: out/logs}
studies:
  genes-fly: null
  chemicals:
    kind: combination
    training: sample:jnlpba/train.iob2
    test: sample:jnlpba/test.iob2
    subsets: ["sample:jnlpba/subsets/1990-1999.lst"]
    pools:
      ours:
        outputs: ["sample:systems/alder.iob2", "second=sample:systems/birch.iob2"]
        taggers: [crf-smooth, crf-rich]
      alone: {taggers: [dictionary]}
    sizes: [5]
    sizes_by_type: [5]
    splits: 2
    seed: 7
    every_type: false
    tie_order: [protein, DNA]
    combiners: [span, exp, crf-iob2]
    parser: {parses: ["sample:parses.conllu.gz"], shards: 1}
    ablate: false
  yeast:
    kind: genes
    lists: ["sample:human/article_genes.tsv"]
    names: ["sample:human/gene_names.tsv"]
    abstracts: ["sample:human/abstracts.PubTator"]
    source: the sample's gene lists
    gold:
      abstracts: {files: ["sample:human/gold.PubTator"], types: [Gene], related: [FamilyName], source: sample}
      papers: {files: ["sample:human/papers"], development: [99300001], source: sample}
    taggers: [hmm, crf1]
    curve: {fractions: [0.5], taggers: [hmm], seed: 3}
    parser: {parses: ["sample:parses.conllu.gz"]}
taggers:
  crf-smooth: {kind: crf, c2: 10, features: [bias, word, lower@-2..2, shape]}
  small-crf2: {kind: crf, order: 2, scheme: bioew, min_count: 3, features: [bias, word, brief@-1..1]}
  small-crfsuite: {kind: crf, engine: crfsuite, algorithm: ap, max_iterations: 5, features: [bias, word, brief@-1..1]}
  small-ensemble:
    kind: ensemble
    consistency: 1.0
    members:
      - {scheme: bioew, min_count: 3, features: [bias, word, stem@-1..1, brackets, defining, expansion, followers]}
      - {scheme: ioe2, min_count: 3, all_labels: true, features: [bias, lower, shape, suffix3]}
