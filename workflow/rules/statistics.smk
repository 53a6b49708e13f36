# What every kind of study does with its counts.


rule statistics:
    """Confidence intervals and paired tests, by resampling documents."""
    input:
        "<results>/{study}/documents.tsv.gz",
    output:
        "<results>/{study}/intervals.tsv",
        "<results>/{study}/comparisons.tsv",
        description="<results>/{study}/study.json",
    log:
        "<logs>/{study}/statistics.log",
    benchmark:
        "<results>/benchmarks/statistics/{study}.tsv"
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("statistics"),
    params:
        folder=subpath(output.description, parent=True),
        description=lambda w: STUDIES[w.study].describe(sample=CONFIG.sample).model_dump_json(),
        settings=lambda w: CONFIG.evidence.model_dump_json(),
        code=code_version("step statistics"),
    shell:
        "nerblend step statistics {params.folder:q} --description {params.description:q}"
        " --settings {params.settings:q} 2> {log:q}"
