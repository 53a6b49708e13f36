from pathlib import Path
from typing import Annotated

import typer
from pydantic import Field

from nerblend.settings import Settings, from_json


class CountSettings(Settings):
    sources: dict[str, str] = Field(default_factory=dict)
    development: tuple[str | int, ...] = ()


def command(
    corpus: Annotated[list[str], typer.Option(help="NAME=PATH: noisy, and each gold corpus.")],
    related: Annotated[list[str], typer.Option(help="NAME=PATH of each gold's related mentions.")],
    predictions: Annotated[list[str], typer.Option(help="TRAIN-TEST=FOLDER of gene-predict.")],
    curve: Annotated[Path, typer.Option(help="The output of gene-curve.")],
    genes: Annotated[Path, typer.Option(help="The table of article and gene.")],
    names: Annotated[Path, typer.Option(help="The table of gene and name.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The study's folder.")],
    settings: Annotated[str, typer.Option(help="JSON with sources and development.")] = "{}",
) -> None:
    """Write the count tables of a gene study. TRAIN is noisy, or gold for the gold abstracts.

    \b
    Example:
      nerblend step gene-counts --corpus noisy=noisy.iob2 --corpus abstracts=abstracts.jsonl \\
        --related abstracts=related.jsonl --predictions noisy-abstracts=noisy-abstracts \\
        --curve sizes.tsv --genes article_genes.tsv --names gene_names.tsv -o study
    """
    import pandas as pd

    from nerblend.alignment.align import align_all, read_predictions
    from nerblend.combiners.switch import Seen
    from nerblend.formats.read import read_corpus, read_quietly
    from nerblend.formats.source import named_paths
    from nerblend.formats.tables import read_table
    from nerblend.noisy.databases.read import read_article_genes, read_gene_names
    from nerblend.noisy.lists import GeneLists
    from nerblend.studies.genes.gold import Gold
    from nerblend.studies.genes.study import Experiment, labelling, score_tables, statistics
    from nerblend.studies.stored import write_counts

    options = CountSettings.parse(from_json(settings))
    paths = named_paths(corpus)
    files = {name: read_quietly(path) for name, path in paths.items()}
    golds = {
        name: Gold(read_corpus(paths[name]), files[name].mentions, read_quietly(path).mentions)
        for name, path in named_paths(related).items()
    }
    experiments = []
    for name, folder in named_paths(predictions).items():
        train, test = name.split("-", 1)
        training = files["abstracts" if train == "gold" else train]
        outputs = align_all(read_predictions(sorted(folder.glob("*.jsonl"))), files[test]).found
        seen = Seen.of(training.corpus, training.spans)
        experiments.append(Experiment(train, test, seen, golds[test], outputs))
    size, development = len(files["noisy"].corpus.document_ids), map(str, options.development)
    tables = score_tables(
        experiments, read_table(curve, ["test", "method", "document"]), size, list(development)
    )
    tables["corpora"] = pd.DataFrame(
        {
            "corpus": name,
            **statistics(f.blind or f.corpus, f.mentions),
            "source": options.sources.get(name, ""),
        }
        for name, f in files.items()
    )
    lists = GeneLists(read_article_genes(genes), read_gene_names(names))
    tables["labelling"] = pd.DataFrame([labelling(golds["abstracts"], lists)])
    write_counts(output, "genes", tables)
