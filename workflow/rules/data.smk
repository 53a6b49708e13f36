# Getting the inputs. These rules run beside Snakemake, as compute nodes may have no network.


rule fetch:
    """Copy a source from a mirror, or download it, and check its checksum."""
    output:
        file="<results>/inputs/{name}",
        origin="<results>/origins/{name}.json",
    log:
        "<logs>/fetch/{name}.log",
    benchmark:
        "<results>/benchmarks/fetch/{name}.tsv"
    wildcard_constraints:
        name=one_of(name for name in SOURCE_FILES if name not in SOURCE_FOLDERS),
    priority: FIRST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        into=lambda w, output: output.file.removesuffix(w.name),
        settings=fetch_settings,
        source=lambda w: source_version(w.name, CONFIG.sources),
        code=code_version("step fetch"),
    shell:
        "nerblend step fetch {wildcards.name:q} --into {params.into:q} --origin {output.origin:q}"
        " --settings {params.settings:q} 2> {log:q}"


use rule fetch as fetch_folder with:
    output:
        file=directory("<results>/inputs/{name}"),
        origin="<results>/origins/{name}.json",
    wildcard_constraints:
        name=one_of(SOURCE_FOLDERS),


rule gene_tables:
    """Bring a study's gene lists and names to two tables: article to genes, gene to names."""
    input:
        lists=files("lists"),
        names=files("names"),
    output:
        lists="<results>/{study}/genes/article_genes.tsv",
        names="<results>/{study}/genes/gene_names.tsv",
    log:
        "<logs>/{study}/gene_tables.log",
    benchmark:
        "<results>/benchmarks/gene_tables/{study}.tsv"
    priority: FIRST
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs("gene_tables"),
    params:
        files=lambda w, input: options(lists=input.lists, names=input.names),
        code=code_version("step gene-tables"),
    shell:
        "nerblend step gene-tables {params.files:q} --out-lists {output.lists:q}"
        " --out-names {output.names:q} 2> {log:q}"


rule pubmed:
    """Get the listed articles' abstracts from a mirror or from PubMed."""
    input:
        rules.gene_tables.output.lists,
    output:
        abstracts="<results>/{study}/pubmed/abstracts.PubTator",
        missing="<results>/{study}/pubmed/missing.tsv",
        origin="<results>/{study}/pubmed/origin.json",
    log:
        "<logs>/{study}/pubmed.log",
    benchmark:
        "<results>/benchmarks/pubmed/{study}.tsv"
    priority: FIRST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=fetch_settings,
        pubmed=lambda w, output: STUDIES[w.study].pubmed.model_dump_json(),
        articles=settings("mirrored", "articles", "seed", within=lambda w: STUDIES[w.study].pubmed),
        code=code_version("step pubmed"),
    shell:
        "nerblend step pubmed {input:q} -o {output.abstracts:q} --missing {output.missing:q}"
        " --origin {output.origin:q} --settings {params.settings:q} --pubmed {params.pubmed:q}"
        " 2> {log:q}"
