# From counts to tables, figures and the report.

PUBLISHED = [
    bundled(f"resources/published/{path.name}")
    for path in sorted(ROOT.glob("resources/published/*.tsv"))
]
FIGURES = CONFIG.figures
FIRST_FORMAT = "{name,[^/]+}.%s" % FIGURES.formats[0]
STYLE = [FIGURES.style] if FIGURES.style and Path(FIGURES.style).is_file() else []
# With one study to show, there is nothing to set side by side.
SHOWN = [name for name in FIGURES.studies if name in STUDIES] or list(STUDIES)
SUMMARY = [directory("<results>/summary")] if len(SHOWN) > 1 else []


rule draw:
    """Draw a study's tables and figures from its counts."""
    input:
        counts=lambda w: count_tables(w.study),
        published=PUBLISHED,
        style=STYLE,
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
            patterns=[FIRST_FORMAT],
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
        settings=lambda w: FIGURES.model_dump_json(exclude={"studies"}),
        code=code_version("step draw"),
    shell:
        "nerblend step draw {wildcards.study}={params.folder:q} --tables {output.tables:q}"
        " --figures {output.figures:q} --settings {params.settings:q} 2> {log:q}"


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
        style=STYLE,
    output:
        SUMMARY,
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
        settings=lambda w: FIGURES.model_dump_json(),
        part=["--part"] if CONFIG.only else [],
        code=code_version("step report"),
    shell:
        "nerblend step report {params.studies:q} --manifest {input.manifest:q} -o {params.folder:q}"
        " --settings {params.settings:q} {params.part} 2> {log:q}"
