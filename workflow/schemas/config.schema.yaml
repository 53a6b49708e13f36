$schema: https://json-schema.org/draft/2020-12/schema
description: The configuration of the nerblend workflow. config/README.md explains each key.

# `errors` holds the message to show when a keyword of the same schema fails.
$defs:
  name: &name
    type: string
    pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"
    errors:
      pattern: "{!r} becomes a file name, so use only letters, digits, - and _"
  file: &file
    type: string
    pattern: "^[^{}<>\n]+$"
    errors:
      pattern: "{!r} is empty or holds one of {{ }} < >, which Snakemake would expand; rename it"
  files: &files {type: array, items: *file, uniqueItems: true, default: []}
  some_files: &some_files {type: array, items: *file, uniqueItems: true, minItems: 1}
  names: &names {type: array, items: *name, uniqueItems: true, default: []}
  texts: &texts {type: array, items: {type: string}, default: []}
  ids: &ids {type: array, items: {type: [string, integer]}, default: []}
  count: &count {type: integer, minimum: 1}
  seed: &seed {type: integer, minimum: 0, default: 0}

  parser: &parser
    type: object
    additionalProperties: false
    default: {}
    properties:
      model: {<<: *file, default: "source:models/en_core_web_sm-3.8.0"}
      parses: *files
      shards: {<<: *count, default: 1}

  gold: &gold
    type: object
    additionalProperties: false
    required: [files]
    properties:
      files: *some_files
      types: *texts
      related: *texts
      documents: *ids
      development: *ids
      source: {type: string, default: ""}

  combination: &combination
    additionalProperties: false
    required: [test, pools]
    properties:
      kind: {description: combination}
      test: *file
      training: *file
      subsets: *files
      pools:
        type: object
        propertyNames: *name
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            outputs: *files
            taggers: *names
      sizes: {type: array, items: *count, uniqueItems: true, minItems: 1, default: [5, 10, 20]}
      sizes_by_type: {type: array, items: *count, uniqueItems: true}
      splits: {<<: *count, default: 5}
      seed: *seed
      every_type: {type: boolean, default: false}
      tie_order: *texts
      combiners: {type: array, items: {type: string}, uniqueItems: true, minItems: 1}
      parser: *parser
      ablate: {type: boolean, default: false}

  genes: &genes
    additionalProperties: false
    required: [lists, names, gold]
    properties:
      kind: {description: genes}
      lists: *some_files
      names: *some_files
      source: {type: string, default: ""}
      abstracts: *files
      pubmed:
        type: object
        additionalProperties: false
        default: {}
        properties:
          mirrored: {type: string}
          articles: *count
          seed: *seed
          email: {type: string}
          batch: *count
          url: {type: string}
      gold:
        type: object
        additionalProperties: false
        required: [abstracts]
        properties:
          abstracts: *gold
          papers: *gold
      taggers: {<<: *names, default: [hmm, crf1, crf2, crf2-no-syntax]}
      bootstrap: {type: object, default: {}}
      curve:
        type: object
        additionalProperties: false
        default: {}
        properties:
          fractions:
            type: array
            items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
            uniqueItems: true
            default: [0.0625, 0.125, 0.25, 0.5]
          taggers: {<<: *names, default: [hmm, crf1]}
          seed: *seed
      parser: *parser
      ablate: {type: boolean, default: false}

type: object
additionalProperties: false
required: [studies, taggers, mirrors, sources, evidence]
properties:
  studies:
    type: object
    minProperties: 1
    propertyNames:
      <<: *name
      not: {enum: [benchmarks, demo, inputs, origins, paper-scale, redrawn, reference]}
      errors:
        pattern: "{!r} becomes a folder name, so use only letters, digits, - and _"
        not: "results/{} has another use; choose another name"
    additionalProperties:
      type: object
      required: [kind]
      properties:
        kind: {enum: [combination, genes]}
      allOf:
        - if: {required: [kind], properties: {kind: {const: combination}}}
          then: *combination
        - if: {required: [kind], properties: {kind: {const: genes}}}
          then: *genes
  only: {type: array, items: {type: string}, uniqueItems: true}
  taggers:
    type: object
    propertyNames:
      <<: *name
      not: {enum: [bootstrap, switch, constrained]}
      errors:
        pattern: "{!r} becomes a file name, so use only letters, digits, - and _"
        not: "{!r} is a method of the gene studies; choose another name"
    additionalProperties: {type: object}
  mirrors: {type: array, items: {type: string}}
  sources:
    type: object
    additionalProperties: false
    properties:
      downloads: {type: string}
      flybase_release: {type: string}
      flybase_url: {type: string}
      attempts: *count
      wait: {type: number, minimum: 0}
      timeout: {type: number, exclusiveMinimum: 0}
  evidence:
    type: object
    additionalProperties: false
    properties:
      resamples: {type: integer, minimum: 99}
      permutations: {type: integer, minimum: 99}
      seed: *seed
  sample: {type: boolean, default: false}
  ablations: {type: boolean, default: false}
  pathvars:
    type: object
    additionalProperties: {type: string}
