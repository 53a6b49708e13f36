# The taggers that `nerblend train --tagger NAME` and the workflow know.
# docs/taggers.md explains the settings and the features.
taggers:
  # The default.
  crf-document:
    kind: document
    crf:
      scheme: bioew
      c2: 0.5
      min_count: 2
      tolerance: 0.02
      features:
        [bias, word, lower@-1..1, stem@-2..2, shape, brief@-2..2, case, length, symbols, pieces, tail,
         prefix2, prefix3, prefix4, suffix2, suffix3@-1..1, suffix4, suffix5, grams3, grams4,
         stem@-2+stem@-1, stem@-1+stem, stem+stem@1, stem@1+stem@2, brief@-1+brief, brief+brief@1,
         brief+stem@1, stem@-1+brief, brackets, defining, expansion, followers]

  dictionary:
    kind: dictionary

  hmm:
    kind: hmm
    rare_below: 8
    smoothing: 4

  # The trained pool for JNLPBA, with hmm. Its members differ on purpose.
  memm:
    kind: memm
    min_count: 3
    c: 0.5
    epochs: 12
    features:
      [bias, lower@-2..2, shape, brief@-1..1, prefix3, suffix2, suffix3, suffix4, lower@-1+lower,
       lower+lower@1]

  svm:
    kind: svm
    direction: backward
    min_count: 2
    c: 0.05
    epochs: 15
    sharpness: 3
    features:
      [bias, word, stem@-3..3, brief@-1..1, prefix2, prefix4, suffix3@-1..1, pieces, stem@-1+stem,
       stem+stem@1]

  crf-basic:
    kind: crf
    c2: 1.0
    features:
      [bias, word, lower@-2..2, shape, brief@-2..2, prefix2, prefix3, prefix4, suffix2,
       suffix3@-1..1, suffix4]

  crf-perceptron:
    kind: crf
    engine: crfsuite
    algorithm: ap
    max_iterations: 8
    features: [bias, lower@-2..2, brief@-1..1, grams4, case, symbols, lower@-1+lower]

  crf-aggressive:
    kind: crf
    engine: crfsuite
    algorithm: pa
    scheme: bioew
    max_iterations: 6
    features:
      [bias, word, stem@-2..2, shape@-1..1, prefix3, suffix3, suffix5, pieces, tail, stem+stem@1]

  crf-backward:
    kind: crf
    scheme: ioe2
    order: 2
    c2: 2.0
    min_count: 2
    features:
      [bias, word, stem@-2..3, brief@-1..1, grams3, pieces, suffix2, length, brackets, expansion,
       stem@-1+stem, stem+stem@1, stem@1+stem@2]

  crf-rich:
    kind: ensemble
    syntax: true
    consistency: 1.0
    members:
      - scheme: bioew
        order: 2
        c2: 2.0
        min_count: 2
        tolerance: 0.002
        features: &rich
          [bias, word, stem@-2..2, brief@-2..2, grams3, pieces, suffix2, stem@-1+stem, stem+stem@1,
           shape, prefix2, prefix3, prefix4, suffix3@-1..1, suffix4, suffix5, grams4, tail, symbols,
           length, case, lower@-1..1, brief@-1+brief, brief+brief@1, stem@-2+stem@-1, stem@1+stem@2,
           brief+stem@1, stem@-1+brief, pos@-2..2, pos@-1+pos, pos+pos@1, relation, head, modifies,
           subject-of, object-of, brackets, defining, expansion, followers]
      - scheme: bioew
        c2: 4.0
        min_count: 4
        all_labels: true
        tolerance: 0.002
        features: *rich
      - scheme: ioe2
        order: 2
        min_count: 3
        all_labels: true
        tolerance: 0.002
        features:
          [bias, word, stem@-3..3, brief@-1..1, prefix2, prefix4, suffix3@-1..1, pieces, tail,
           stem@-1+stem, stem+stem@1, stem@1+stem@2, head, expansion, defining, followers,
           pos@-1..1]
      - scheme: iob2
        order: 2
        c2: 2.0
        min_count: 2
        tolerance: 0.002
        features:
          [bias, lower@-2..2, shape@-1..1, grams2, grams3, grams4, suffix3@-2..2, lemma@-1+lemma,
           lemma+lemma@1, lemma@-2+lemma@-1, modifies, modifiers, pos@-1..1, expansion, brackets]

  # Vlachos 2007, section 2.2.
  crf2: &crf2
    kind: crf
    order: 2
    scheme: bioew
    syntax: true
    c2: 0.5
    features:
      [bias, word, contents, case, brief, prefix2, prefix3, prefix4, suffix2, suffix3, suffix4, pos,
       lemma@-2..2, subject-of, object-of, modifies, modifiers]

  crf1:
    <<: *crf2
    order: 1

  # No parser: lower-cased words stand in for the lemmas.
  crf2-no-syntax:
    <<: *crf2
    syntax: false
    features:
      [bias, word, contents, case, brief, prefix2, prefix3, prefix4, suffix2, suffix3, suffix4,
       lower@-2..2]
