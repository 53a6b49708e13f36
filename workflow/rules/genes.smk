# A gene study: its own tagger, its experiments and its counts.


rule bootstrap:
    """Train the tagger that mends its own noisy labels."""
    input:
        corpus=rules.annotate.output,
        names=rules.gene_tables.output.names,
        kernels=KERNELS,
    output:
        "<results>/{study}/models/noisy/bootstrap.model",
    log:
        "<logs>/{study}/bootstrap.log",
    benchmark:
        "<results>/benchmarks/bootstrap/{study}.tsv"
    priority: longest_first("bootstrap")
    conda:
        ENVIRONMENT
    resources:
        **needs("bootstrap"),
    params:
        settings=lambda w: json.dumps(STUDIES[w.study].bootstrap),
        code=code_version("bootstrap", "bootstrap"),
    shell:
        "nerblend bootstrap {input.corpus:q} --names {input.names:q}"
        " --settings {params.settings:q} --threads {threads} -o {output:q} 2> {log:q}"


rule gene_predict:
    """Tag one gold corpus by every method, as trained on one corpus."""
    input:
        test="<results>/{study}/corpora/{test}.jsonl",
        training=lambda w: corpus(w.study, TRAINING_CORPORA[w.train]),
        models=lambda w: [
            f"<results>/{w.study}/models/{w.train}/{name}.model" for name in gene_methods(w)
        ],
        parse=lambda w: parses(w.study, w.test, STUDIES[w.study].taggers),
    output:
        directory("<results>/{study}/predictions/{train}-{test}"),
    log:
        "<logs>/{study}/gene_predict/{train}-{test}.log",
    benchmark:
        "<results>/benchmarks/gene_predict/{study}.{train}-{test}.tsv"
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("gene_predict"),
    params:
        files=lambda w, input: options(
            model=pairs(gene_methods(w), input.models),
            parse=input.parse,
            combine=STUDIES[w.study].combined(),
        ),
        taggers=lambda w: own_settings(gene_methods(w)),
        code=code_version("step gene-predict"),
    shell:
        "nerblend step gene-predict {input.test:q} --train {input.training:q} {params.files:q}"
        " --taggers {params.taggers:q} -o {output:q} 2> {log:q}"


rule gene_curve:
    """Train on parts of the noisy corpus, and score each model."""
    input:
        corpus=rules.annotate.output,
        parse=lambda w: curve_parses(w, "noisy"),
        tests=gold_corpora,
        test_parses=lambda w: [path for test in tests(w) for path in curve_parses(w, test)],
        kernels=KERNELS,
    output:
        "<results>/{study}/counts/curve.tsv",
    log:
        "<logs>/{study}/gene_curve.log",
    benchmark:
        "<results>/benchmarks/gene_curve/{study}.tsv"
    priority: longest_first("gene_curve")
    conda:
        ENVIRONMENT
    resources:
        **needs("gene_curve"),
    params:
        files=lambda w, input: options(
            parse=input.parse,
            test=pairs(tests(w), input.tests),
            test_parse=pairs(tests(w), input.test_parses) if input.parse else [],
        ),
        settings=lambda w: STUDIES[w.study].curve.model_dump_json(),
        taggers=curve_taggers,
        code=code_version("step gene-curve"),
    shell:
        "nerblend step gene-curve {input.corpus:q} {params.files:q} --settings {params.settings:q}"
        " --taggers {params.taggers:q} -o {output:q} 2> {log:q}"


rule gene_counts:
    """Score every experiment, overall and on seen and unseen names, into the count tables."""
    input:
        noisy=rules.annotate.output,
        gold=gold_corpora,
        related=lambda w: [f"<results>/{w.study}/corpora/{test}.related.jsonl" for test in tests(w)],
        predictions=lambda w: [f"<results>/{w.study}/predictions/{name}" for name in experiments(w)],
        curve=rules.gene_curve.output,
        genes=rules.gene_tables.output.lists,
        names=rules.gene_tables.output.names,
    output:
        **counted("genes"),
    log:
        "<logs>/{study}/gene_counts.log",
    benchmark:
        "<results>/benchmarks/gene_counts/{study}.tsv"
    wildcard_constraints:
        study=studies_of("genes"),
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("gene_counts"),
    params:
        files=lambda w, input: options(
            corpus=pairs(["noisy", *tests(w)], input.noisy + input.gold),
            related=pairs(tests(w), input.related),
            predictions=pairs(experiments(w), input.predictions),
        ),
        folder=subpath(output.documents, parent=True),
        settings=gene_count_settings,
        code=code_version("step gene-counts"),
    shell:
        "nerblend step gene-counts {params.files:q} --curve {input.curve:q} --genes {input.genes:q}"
        " --names {input.names:q} --settings {params.settings:q} -o {params.folder:q} 2> {log:q}"


rule gene_ablations:
    """Train and score `bootstrap` without each of its parts."""
    input:
        corpus=rules.annotate.output,
        names=rules.gene_tables.output.names,
        tests=gold_corpora,
        kernels=KERNELS,
    output:
        "<results>/{study}/ablations.tsv",
    log:
        "<logs>/{study}/gene_ablations.log",
    benchmark:
        "<results>/benchmarks/gene_ablations/{study}.tsv"
    wildcard_constraints:
        study=studies_of("genes"),
    priority: longest_first("gene_ablations")
    conda:
        ENVIRONMENT
    resources:
        **needs("gene_ablations"),
    params:
        tests=lambda w, input: options(test=pairs(tests(w), input.tests)),
        settings=lambda w: json.dumps(STUDIES[w.study].bootstrap),
        code=code_version("step gene-ablations"),
    shell:
        "nerblend step gene-ablations {input.corpus:q} --names {input.names:q} {params.tests:q}"
        " --settings {params.settings:q} -o {output:q} 2> {log:q}"
