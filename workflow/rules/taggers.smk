# Parsing, training and tagging, for every study.


rule compile_kernels:
    """Compile the chain core once, into the cache that later jobs load it from."""
    output:
        touch("<results>/.compiled"),
    log:
        "<logs>/compile_kernels.log",
    benchmark:
        "<results>/benchmarks/compile_kernels.tsv"
    priority: FIRST + 1
    conda:
        ENVIRONMENT
    resources:
        **needs("compile_kernels"),
    params:
        code=code_version("step compile"),
    shell:
        "nerblend step compile 2> {log:q}"


# Not `ancient`: while this job is due, Snakemake would overlook other reasons to run later jobs.
KERNELS = "<results>/.compiled"


rule parse:
    """Parse one shard of a corpus, or look its sentences up in the given parses."""
    input:
        unpack(lambda w: parser_inputs(w.study)),
        corpus=lambda w: corpus_files(w.study, w.corpus),
        companions=lambda w: companions(parser_inputs(w.study)["model"]),
    output:
        "<results>/{study}/parses/{corpus}.{shard}.conllu",
    log:
        "<logs>/{study}/parse/{corpus}.{shard}.log",
    benchmark:
        "<results>/benchmarks/parse/{study}.{corpus}.{shard}.tsv"
    priority: FIRST - 1
    conda:
        ENVIRONMENT
    resources:
        **needs("parse"),
    params:
        corpus=lambda w: corpus_arguments(w.study, w.corpus),
        parser=parser_choice,
        model=settings("model", within=lambda w: STUDIES[w.study].parser),
        shards=lambda w: shard_count(w.study, w.corpus),
        code=code_version("step parse"),
    shell:
        "nerblend step parse {params.corpus:q} {params.parser:q} --shard {wildcards.shard}"
        " --shards {params.shards} -o {output:q} 2> {log:q}"


rule train:
    """Train one tagger on one corpus."""
    input:
        corpus=lambda w: corpus_files(w.study, TRAINING_CORPORA[w.train]) if learns(w) else [],
        own=own_files,
        parse=lambda w: parses(w.study, TRAINING_CORPORA[w.train], [w.tagger]),
        kernels=KERNELS,
    output:
        "<results>/{study}/models/{train}/{tagger}.model",
    log:
        "<logs>/{study}/train/{train}.{tagger}.log",
    benchmark:
        "<results>/benchmarks/train/{study}.{train}.{tagger}.tsv"
    priority: longest_first("train")
    conda:
        ENVIRONMENT
    threads: training_threads
    resources:
        **needs("train"),
    params:
        corpus=lambda w: corpus_arguments(w.study, TRAINING_CORPORA[w.train]) if learns(w) else [],
        parse=lambda w, input: options(parse=input.parse),
        settings=tagger_settings,
        code=tagger_code("train"),
    shell:
        "nerblend train {params.corpus:q} --tagger {wildcards.tagger} --settings {params.settings:q}"
        " {params.parse:q} --threads {threads} -o {output:q} 2> {log:q}"


rule tag:
    """Tag a combination study's test or development set with one trained tagger."""
    input:
        model=lambda w: f"<results>/{w.study}/models/training{w.on and '-only'}/{w.tagger}.model",
        corpus=lambda w: corpus_files(w.study, tagged(w)),
        own=own_files,
        parse=lambda w: parses(w.study, tagged(w), [w.tagger]),
    output:
        "<results>/{study}/predictions/{tagger}{on}.jsonl",
    log:
        "<logs>/{study}/tag/{tagger}{on}.log",
    benchmark:
        "<results>/benchmarks/tag/{study}.{tagger}{on}.tsv"
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("tag"),
    params:
        corpus=lambda w: corpus_arguments(w.study, tagged(w)),
        parse=lambda w, input: options(parse=input.parse),
        taggers=lambda w: own_settings([w.tagger]),
        code=tagger_code("tag"),
    shell:
        "nerblend tag {input.model:q} {params.corpus:q} --taggers {params.taggers:q}"
        " {params.parse:q} --threads {threads} -o {output:q} 2> {log:q}"


# Programs, spaCy pipelines, transformers and their like say themselves what they need.


use rule train as train_outside with:
    wildcard_constraints:
        tagger=one_of(OUTSIDE),
    threads: own_threads
    resources:
        **own_needs(trains=True),


use rule tag as tag_outside with:
    wildcard_constraints:
        tagger=one_of(OUTSIDE),
    threads: own_threads
    resources:
        **own_needs(trains=False),


ruleorder: train_outside > train
ruleorder: tag_outside > tag
