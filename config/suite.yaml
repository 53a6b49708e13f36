# The benchmark: JNLPBA as in config.yaml, and the field's other standard corpora.
# docs/suite.md describes it.

studies:
  genes-human: null
  genes-fly: null

  bc5cdr:
    <<: &protocol
      kind: combination
      sizes: [5, 10, 20]
      sizes_by_type: [10]
      splits: 5
      seed: 2005
      combiners: [exp, crf, span]
    corpus: BC5CDR
    training: source:bc5cdr/CDR_TrainingSet.PubTator.txt
    development: source:bc5cdr/CDR_DevelopmentSet.PubTator.txt
    test: source:bc5cdr/CDR_TestSet.PubTator.txt
    development_documents: odd
    pools:
      public:
        about: BioBERT for each of the two types, DNorm for diseases, and two Wapiti CRFs.
        outputs:
          - {path: "source:bc5cdr-systems/biobert-chem.txt", map: {MISC: Chemical}}
          - {path: "source:bc5cdr-systems/biobert-disease.txt", map: {MISC: Disease}}
          - source:bc5cdr-systems/dnorm.PubTator
          - {path: "source:bc5cdr-systems/wapiti-tok.tsv", label_column: 3}
          - {path: "source:bc5cdr-systems/wapiti-tok-pos-w2v.tsv", label_column: 7}
      trained: &trained
        about: Eight taggers that the workflow trains. crf-document is the default of nerblend train.
        taggers:
          [hmm, memm, svm, crf-basic, crf-perceptron, crf-aggressive, crf-backward, crf-document]

  bc2gm:
    <<: *protocol
    corpus: BC2GM
    training: {path: "source:bc2gm/train/GENE.eval", text: "source:bc2gm/train/train.in"}
    test: {path: "source:bc2gm/test/GENE.eval", text: "source:bc2gm/test/test.in"}
    alternatives: {path: "source:bc2gm/test/ALTGENE.eval", text: "source:bc2gm/test/test.in"}
    pools: {trained: *trained}
    sizes: [10, 100]  # its documents are single sentences
    splits: 3

  ncbi-disease:
    <<: *protocol
    corpus: NCBI Disease
    training: source:ncbi-disease/NCBItrainset_corpus.txt
    development: source:ncbi-disease/NCBIdevelopset_corpus.txt
    test: source:ncbi-disease/NCBItestset_corpus.txt
    reading: &diseases
      map: {SpecificDisease: Disease, DiseaseClass: Disease, Modifier: Disease, CompositeMention: Disease}
    pools: {trained: *trained}

  biored:
    <<: *protocol
    corpus: BioRED
    training: source:biored/Train.PubTator
    development: source:biored/Dev.PubTator
    test: source:biored/Test.PubTator
    pools: {trained: *trained}

  tmvar3:
    <<: *protocol
    corpus: tmVar3
    test: source:tmvar3/goldstandard.txt
    reading: {types: [Gene, Species], map: {organism: Species}}
    development_documents: odd
    pools:
      public:
        about: Seven tools as they ship. Some may have been trained on these abstracts.
        outputs:
          - source:tmvar3-systems/pubtator.txt
          - source:tmvar3-systems/hunflair2.txt
          - source:tmvar3-systems/bent.txt
          - source:tmvar3-systems/bern.txt
          - source:tmvar3-systems/scispacy_bionlp13cg.txt
          - source:tmvar3-systems/scispacy_craft.txt
          - source:tmvar3-systems/scispacy_jnlpba.txt
      top:
        about: The three strongest tools of the public pool.
        outputs:
          - source:tmvar3-systems/pubtator.txt
          - source:tmvar3-systems/hunflair2.txt
          - source:tmvar3-systems/bent.txt

  bc5cdr-rules:
    <<: *protocol
    corpus: BC5CDR rules
    development: source:bc5cdr-rules/valid.json
    test: source:bc5cdr-rules/test.json
    pools:
      rules:
        about: Hand-written rules and dictionaries. A rule's silence mostly means no opinion.
        outputs:
          - <<: &bc5cdr
              path: source:bc5cdr-rules/test.json
              development: source:bc5cdr-rules/valid.json
            name: DictCore-Chemical
            rule: tag-DictCore-Chemical
          - {<<: *bc5cdr, name: DictCore-Chemical-Exact, rule: tag-DictCore-Chemical-Exact}
          - {<<: *bc5cdr, name: DictCore-Disease, rule: tag-DictCore-Disease}
          - {<<: *bc5cdr, name: DictCore-Disease-Exact, rule: tag-DictCore-Disease-Exact}
          - {<<: *bc5cdr, name: Organic-Chemical, rule: tag-Organic Chemical}
          - {<<: *bc5cdr, name: Antibiotic, rule: tag-Antibiotic}
          - {<<: *bc5cdr, name: Disease-or-Syndrome, rule: tag-Disease or Syndrome}
          - {<<: *bc5cdr, name: PostHyphen, rule: link-PostHyphen}
          - {<<: *bc5cdr, name: ExtractedPhrase, rule: link-ExtractedPhrase}

  ncbi-disease-rules:
    <<: *protocol
    corpus: NCBI Disease rules
    development: source:ncbi-disease-rules/valid.json
    test: source:ncbi-disease-rules/test.json
    pools:
      rules:
        about: Hand-written rules and dictionaries. A rule's silence mostly means no opinion.
        outputs:
          - <<: &ncbi
              path: source:ncbi-disease-rules/test.json
              development: source:ncbi-disease-rules/valid.json
            name: CoreDictionaryUncased
            rule: tag-CoreDictionaryUncased
          - {<<: *ncbi, name: CoreDictionaryExact, rule: tag-CoreDictionaryExact}
          - {<<: *ncbi, name: CancerLike, rule: tag-CancerLike}
          - {<<: *ncbi, name: BodyTerms, rule: tag-BodyTerms}
          - {<<: *ncbi, name: ExtractedPhrase, rule: link-ExtractedPhrase}

  bc5cdr-dictionary:
    kind: dictionary
    paper: vlachos2007
    corpus: BC5CDR dictionary
    note: &tailored >-
      The lists of names were tailored to the whole corpus, test set included. Expect less from
      other lists, above all for bootstrap-other-names.
    dictionary: source:bc5cdr-dictionary/dict_core.txt
    other_names: source:bc5cdr-dictionary/dict_full.txt
    text:
      - source:bc5cdr/CDR_TrainingSet.PubTator.txt
      - source:bc5cdr/CDR_DevelopmentSet.PubTator.txt
    test: source:bc5cdr/CDR_TestSet.PubTator.txt

  ncbi-disease-dictionary:
    kind: dictionary
    paper: vlachos2007
    corpus: NCBI Disease dictionary
    note: *tailored
    dictionary: source:ncbi-disease-dictionary/dict_core.txt
    other_names: source:ncbi-disease-dictionary/dict_full.txt
    text:
      - source:ncbi-disease/NCBItrainset_corpus.txt
      - source:ncbi-disease/NCBIdevelopset_corpus.txt
    test: source:ncbi-disease/NCBItestset_corpus.txt
    reading: *diseases
