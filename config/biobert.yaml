# Fine-tuned BioBERT beside the default tagger, on the suite's corpora. It is laid over suite.yaml,
# and needs a GPU and the `transformers` extra. It has not been run; see docs/plugins.md.

pathvars: {results: results/biobert, logs: logs/biobert}
only: [jnlpba, bc2gm, bc5cdr, ncbi-disease, biored]

taggers:
  biobert:
    kind: transformers
    model: dmis-lab/biobert-v1.1
    lowercase: false
    fine_tune: true
    window: 256
    batch_size: 16
    threads: 2

studies:
  jnlpba: &with_biobert
    pools:
      biobert:
        about: BioBERT, fine-tuned here, and the default tagger.
        taggers: [biobert, crf-document]
  bc2gm: *with_biobert
  bc5cdr: *with_biobert
  ncbi-disease: *with_biobert
  biored: *with_biobert
