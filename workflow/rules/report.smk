# From counts to tables, figures and the report.

PUBLISHED = [
    bundled(f"resources/published/{path.name}")
    for path in sorted(ROOT.glob("resources/published/*.tsv"))
]


rule draw:
    """Draw a study's tables and figures from its counts."""
    input:
        counts=lambda w: count_tables(w.study),
        published=PUBLISHED,
    output:
        tables=report(
            directory("<results>/{study}/tables"),
            patterns=["{name}.tsv"],
            caption="../report/table.rst",
            category="{study}",
            subcategory="Tables",
            labels={"name": "{name}"},
        ),
        figures=report(
            directory("<results>/{study}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{study}",
            subcategory="Figures",
            labels={"name": "{name}"},
        ),
    log:
        "<logs>/{study}/draw.log",
    benchmark:
        "<results>/benchmarks/draw/{study}.tsv"
    priority: FIRST
    conda:
        ENVIRONMENT
    resources:
        **needs("draw"),
    params:
        folder=subpath(output.tables, parent=True),
        code=code_version("step draw"),
    shell:
        "nerblend step draw {wildcards.study}={params.folder:q} --tables {output.tables:q}"
        " --figures {output.figures:q} 2> {log:q}"


rule manifest:
    """Record the run: versions, config, inputs, seeds, and each rule's time and memory."""
    input:
        raw=[path for _, path in study_inputs()],
        origins=origins,
        finished=expand(rules.draw.output.figures, study=STUDIES),
    output:
        "<results>/manifest.json",
    log:
        "<logs>/manifest.log",
    benchmark:
        "<results>/benchmarks/manifest.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        files=lambda w, input, output: options(
            input=pairs([study for study, _ in study_inputs()], input.raw),
            origin=input.origins,
            benchmarks=f"{folder(output[0])}/benchmarks",
        ),
        config=lambda w: CONFIG.model_dump_json(exclude_none=True, exclude={"only"}),
        code=code_version("step manifest"),
    shell:
        "nerblend step manifest --config {params.config:q} {params.files:q} -o {output:q} 2> {log:q}"


rule report:
    """Judge the papers' claims, and gather everything on one page."""
    input:
        counts=lambda w: [path for study in STUDIES for path in count_tables(study)],
        examples=expand("<results>/{study}/examples.tsv", study=STUDIES),
        figures=expand(rules.draw.output.figures, study=STUDIES),
        manifest=rules.manifest.output,
        published=PUBLISHED,
    output:
        multiext("<results>/claims", ".md", ".tex"),
        claims=report("<results>/claims.tsv", caption="../report/claims.rst", category="Summary"),
        page=report("<results>/report.html", caption="../report/page.rst", category="Summary"),
    log:
        "<logs>/report.log",
    benchmark:
        "<results>/benchmarks/report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        studies=lambda w, input: pairs(STUDIES, map(folder, input.examples)),
        folder=subpath(output.page, parent=True),
        code=code_version("step report"),
    shell:
        "nerblend step report {params.studies:q} --manifest {input.manifest:q} -o {params.folder:q}"
        " 2> {log:q}"
