# A dictionary study: taggers from a dictionary and unlabelled text, and their counts.

CURVES = ("curve", "supervised")


rule dictionary_bootstrap:
    """Train a tagger on the text and the dictionary, with or without the other names."""
    input:
        text=lambda w: corpus_files(w.study, "text"),
        dictionary=files("dictionary"),
        other_names=other_names,
        kernels=KERNELS,
    output:
        "<results>/{study}/models/dictionary/{method}.model",
    log:
        "<logs>/{study}/dictionary_bootstrap/{method}.log",
    benchmark:
        "<results>/benchmarks/dictionary_bootstrap/{study}.{method}.tsv"
    wildcard_constraints:
        method=one_of([BOOTSTRAP, WITH_OTHER_NAMES]),
    priority: longest_first("dictionary_bootstrap")
    conda:
        ENVIRONMENT
    resources:
        **needs("dictionary_bootstrap"),
    params:
        files=dictionary_arguments,
        other_names=lambda w, input: options(other_names=input.other_names),
        settings=lambda w: json.dumps(STUDIES[w.study].bootstrap),
        code=code_version("bootstrap", "bootstrap"),
    shell:
        "nerblend bootstrap {params.files:q} {params.other_names:q}"
        " --settings {params.settings:q} --threads {threads} -o {output:q} 2> {log:q}"


rule dictionary_counts:
    """Score matching, the HMM and CRF trained on the matches, and `bootstrap`."""
    input:
        text=lambda w: corpus_files(w.study, "text"),
        test=lambda w: corpus_files(w.study, "test"),
        dictionary=files("dictionary"),
        models=dictionary_models,
        kernels=KERNELS,
    output:
        **{name: path for name, path in counted("dictionary").items() if name not in CURVES},
    log:
        "<logs>/{study}/dictionary_counts.log",
    benchmark:
        "<results>/benchmarks/dictionary_counts/{study}.tsv"
    wildcard_constraints:
        study=studies_of("dictionary"),
    priority: longest_first("dictionary_counts")
    conda:
        ENVIRONMENT
    resources:
        **needs("dictionary_counts"),
    params:
        files=dictionary_arguments,
        test=lambda w: options(test=corpus_arguments(w.study, "test")),
        models=lambda w, input: options(model=pairs(STUDIES[w.study].bootstrapped(), input.models)),
        taggers=lambda w: json.dumps({n: CONFIG.taggers[n] for n in STUDIES[w.study].taggers}),
        folder=subpath(output.documents, parent=True),
        code=code_version("step dictionary-counts"),
    shell:
        "nerblend step dictionary-counts {params.files:q} {params.test:q} {params.models:q}"
        " --taggers {params.taggers:q} -o {params.folder:q} 2> {log:q}"


rule dictionary_curves:
    """Score `bootstrap` with parts of the dictionary, and a tagger given some gold documents."""
    input:
        text=lambda w: corpus_files(w.study, "text"),
        test=lambda w: corpus_files(w.study, "test"),
        dictionary=files("dictionary"),
        model=lambda w: dictionary_models(w)[0],
        kernels=KERNELS,
    output:
        **{name: counted("dictionary")[name] for name in CURVES},
    log:
        "<logs>/{study}/dictionary_curves.log",
    benchmark:
        "<results>/benchmarks/dictionary_curves/{study}.tsv"
    wildcard_constraints:
        study=studies_of("dictionary"),
    priority: longest_first("dictionary_curves")
    conda:
        ENVIRONMENT
    resources:
        **needs("dictionary_curves"),
    params:
        files=dictionary_arguments,
        test=lambda w: options(test=corpus_arguments(w.study, "test")),
        tagger=lambda w: json.dumps(CONFIG.taggers[STUDIES[w.study].curves.gold_tagger]),
        settings=lambda w: STUDIES[w.study].curves.model_dump_json(),
        folder=subpath(output.curve, parent=True),
        code=code_version("step dictionary-curves"),
    shell:
        "nerblend step dictionary-curves {params.files:q} {params.test:q} --model {input.model:q}"
        " --tagger {params.tagger:q} --settings {params.settings:q} -o {params.folder:q} 2> {log:q}"
