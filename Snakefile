# The entry point: `snakemake --cores all` runs the real studies.


include: "workflow/Snakefile"


rule reproduce:
    """An included file's default target does not count, so name it again."""
    default_target: True
    input:
        rules.report.output,
        blends,
