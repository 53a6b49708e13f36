# A combination study: every combiner on every pool, size and split.


rule pool:
    """Align a pool's outputs with the gold; score them, and the methods that need no labels."""
    input:
        pool_inputs,
        kernels=KERNELS,
    output:
        counts="<results>/{study}/counts/{pool}/whole.json",
        prepared="<results>/{study}/counts/{pool}/pool.zip",
    log:
        "<logs>/{study}/pool/{pool}.log",
    benchmark:
        "<results>/benchmarks/pool/{study}.{pool}.tsv"
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("pool"),
    params:
        files=pool_arguments,
        prepared=lambda w, output: options(prepared=output.get("prepared", [])),
        settings=settings("tie_order"),
        tagger=SPAN_TAGGER,
        code=code_version("step pool"),
    shell:
        "nerblend step pool --name {wildcards.pool:q} --settings {params.settings:q}"
        " -o {output.counts:q} {params.prepared:q} {params.files:q} 2> {log:q}"


use rule pool as single_system with:
    output:
        counts="<results>/{study}/counts/{pool}/alone.json",


rule split:
    """Draw one set of labelled documents, and count each method's hits on the others."""
    input:
        pool=rules.pool.output.prepared,
        kernels=KERNELS,
    output:
        "<results>/{study}/counts/{pool}/{size}-{split}.json",
    log:
        "<logs>/{study}/split/{pool}.{size}-{split}.log",
    benchmark:
        "<results>/benchmarks/split/{study}.{pool}.{size}-{split}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **needs("split"),
    params:
        settings=settings("seed", "every_type", "combiners", "sizes_by_type"),
        errors=lambda w: options(errors=STUDIES[w.study].errors_shown(int(w.size), int(w.split))),
        code=code_version("step split"),
    shell:
        "nerblend step split {input.pool:q} --size {wildcards.size} --split {wildcards.split}"
        " {params.errors:q} --settings {params.settings:q} -o {output:q} 2> {log:q}"


rule development:
    """Fit the combiners on the development corpus, score them on the test set, and save one."""
    input:
        development_inputs,
        pool=rules.pool.output.prepared,
        kernels=KERNELS,
    output:
        counts="<results>/{study}/counts/{pool}/development.json",
        model="<results>/{study}/models/combiners/{pool}.model",
    log:
        "<logs>/{study}/development/{pool}.log",
    benchmark:
        "<results>/benchmarks/development/{study}.{pool}.tsv"
    priority: longest_first("development")
    conda:
        ENVIRONMENT
    resources:
        **needs("development"),
    params:
        files=development_arguments,
        training=lambda w: options(training=corpus_arguments(w.study, "training-only")),
        settings=settings("tie_order", "combiners", "saved_combiner"),
        tagger=SPAN_TAGGER,
        code=code_version("step development"),
    shell:
        "nerblend step development {params.training:q} --settings {params.settings:q}"
        " --model {output.model:q} -o {output.counts:q} -- {input.pool:q} {params.files:q}"
        " 2> {log:q}"


rule blend:
    """Save a pool's fitted combiner with its trained taggers, as one model for `nerblend tag`."""
    input:
        combiner=rules.development.output.model,
        taggers=lambda w: [
            f"<results>/{w.study}/models/training/{name}.model" for name in pool_taggers(w)
        ],
    output:
        "<results>/{study}/models/blends/{pool}.model",
    log:
        "<logs>/{study}/blend/{pool}.log",
    benchmark:
        "<results>/benchmarks/blend/{study}.{pool}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **needs("blend"),
    params:
        models=lambda w, input: pairs(pool_taggers(w), input.taggers),
        taggers=lambda w: own_settings(pool_taggers(w)),
        code=code_version("step blend"),
    shell:
        "nerblend step blend {input.combiner:q} {params.models:q} --taggers {params.taggers:q}"
        " -o {output:q} 2> {log:q}"


rule combination_tables:
    """Join the counts of every pool and split into the study's count tables."""
    input:
        count_parts,
    output:
        **counted("combination"),
    log:
        "<logs>/{study}/combination_tables.log",
    benchmark:
        "<results>/benchmarks/combination_tables/{study}.tsv"
    wildcard_constraints:
        study=studies_of("combination"),
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("combination_tables"),
    params:
        folder=subpath(output.documents, parent=True),
        order=lambda w: list(STUDIES[w.study].pools),
        code=code_version("step combination-tables"),
    shell:
        "nerblend step combination-tables {input:q} -o {params.folder:q} 2> {log:q}"


rule span_ablations:
    """Score `span` without each of its parts, on the first pool and the size nearest to ten."""
    input:
        pool=lambda w: f"<results>/{w.study}/counts/{STUDIES[w.study].combined_pools()[0]}/pool.zip",
    output:
        "<results>/{study}/ablations/span.tsv",
    log:
        "<logs>/{study}/span_ablations.log",
    benchmark:
        "<results>/benchmarks/span_ablations/{study}.tsv"
    priority: longest_first("span_ablations")
    conda:
        ENVIRONMENT
    resources:
        **needs("span_ablations"),
    params:
        splits=lambda w: options(
            size=str(nearest_ten(STUDIES[w.study].sizes)),
            splits=str(STUDIES[w.study].splits),
        ),
        settings=settings("seed", "every_type"),
        code=code_version("step span-ablations"),
    shell:
        "nerblend step span-ablations {input.pool:q} {params.splits:q} --settings {params.settings:q}"
        " -o {output:q} 2> {log:q}"


rule tagger_ablations:
    """Train and score an ensemble tagger without each of its parts."""
    input:
        training=lambda w: corpus_files(w.study, "training"),
        test=lambda w: corpus_files(w.study, "test"),
        parse=lambda w: parses(w.study, "training", [w.tagger]),
        test_parse=lambda w: parses(w.study, "test", [w.tagger]),
        kernels=KERNELS,
    output:
        "<results>/{study}/ablations/taggers/{tagger}.tsv",
    log:
        "<logs>/{study}/tagger_ablations/{tagger}.log",
    benchmark:
        "<results>/benchmarks/tagger_ablations/{study}.{tagger}.tsv"
    priority: longest_first("tagger_ablations")
    conda:
        ENVIRONMENT
    resources:
        **needs("tagger_ablations"),
    params:
        corpora=lambda w: corpus_arguments(w.study, "training") + corpus_arguments(w.study, "test"),
        parse=lambda w, input: options(parse=input.parse, test_parse=input.test_parse),
        settings=tagger_settings,
        code=code_version("step tagger-ablations"),
    shell:
        "nerblend step tagger-ablations {params.corpora:q} --tagger {wildcards.tagger}"
        " --settings {params.settings:q} {params.parse:q} -o {output:q} 2> {log:q}"


rule combination_ablations:
    """Join the study's ablations under one header."""
    input:
        span=rules.span_ablations.output,
        taggers=ensemble_ablations,
    output:
        "<results>/{study}/ablations.tsv",
    log:
        "<logs>/{study}/combination_ablations.log",
    benchmark:
        "<results>/benchmarks/combination_ablations/{study}.tsv"
    wildcard_constraints:
        study=studies_of("combination"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "awk 'NR == 1 || FNR > 1' {input:q} > {output:q} 2> {log:q}"
