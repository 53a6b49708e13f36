# The corpora of a gene study: gold ones to test on, and a noisy one to learn from.


rule gene_gold:
    """Tokenise a gold corpus, and set its names apart from mentions of families and domains."""
    input:
        lambda w: label_files(gold_config(w).files),
    output:
        names="<results>/{study}/corpora/{test}.jsonl",
        related="<results>/{study}/corpora/{test}.related.jsonl",
    log:
        "<logs>/{study}/gene_gold/{test}.log",
    benchmark:
        "<results>/benchmarks/gene_gold/{study}.{test}.tsv"
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("gene_gold"),
    params:
        files=lambda w: label_arguments(gold_config(w).files),
        settings=settings("types", "related", "documents", within=gold_config),
        code=code_version("step gene-gold"),
    shell:
        "nerblend step gene-gold {params.files:q} --settings {params.settings:q}"
        " -o {output.names:q} --related {output.related:q} 2> {log:q}"


rule annotate:
    """Label each abstract with the names of its article's genes, leaving out the gold articles."""
    input:
        abstracts=abstracts,
        genes=rules.gene_tables.output.lists,
        names=rules.gene_tables.output.names,
        exclude=gold_corpora,
    output:
        "<results>/{study}/corpora/noisy.iob2",
    log:
        "<logs>/{study}/annotate.log",
    benchmark:
        "<results>/benchmarks/annotate/{study}.tsv"
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("annotate"),
    params:
        exclude=lambda w, input: options(exclude=input.exclude),
        code=code_version("annotate", unused="_joined_with"),
    shell:
        "nerblend annotate {input.abstracts:q} --genes {input.genes:q} --names {input.names:q}"
        " {params.exclude:q} -o {output:q} 2> {log:q}"
