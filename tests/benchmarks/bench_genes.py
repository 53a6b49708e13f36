"""The gene study's stages at the paper's scale, on varied copies of the mirror's abstracts."""

import re
import time
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pandas as pd

from nerblend.corpus import Column, Syntax
from nerblend.corpus.tokenise import tokenise
from nerblend.features import parsing
from nerblend.formats.conllu import read_conllu, write_conllu
from nerblend.formats.read import read_documents
from nerblend.formats.write import write
from nerblend.noisy.databases.read import read_gene_tables
from nerblend.noisy.lists import GeneLists

PAPER_TOKENS = 2_923_199
LONG_WORD = re.compile(r"\b[a-z]{10,}\b")


def distinct_abstracts(mirror, lists, tokens):
    """The listed abstracts, or as many of them as reach `tokens`."""
    paths = sorted(p for p in (mirror / "abstracts").iterdir() if p.suffix != ".zip")
    texts = {d.id: d.text for path in paths for d in read_documents(path, annotations=False)}
    ids = np.array(list(texts))[lists.covers(list(texts))].tolist()
    return first_tokens(tokenise([texts[name] for name in ids], ids), tokens)


def first_tokens(corpus, tokens):
    return corpus.subset(corpus.document_starts[corpus.document_of] < tokens)


def copies(base, genes, tokens):
    """Texts and their lists. Each copy respells the long words, so the vocabulary grows."""
    endings = ["", *ascii_lowercase][: -(-tokens // len(base))]
    texts = [LONG_WORD.sub(rf"\g<0>{ending}", text) for ending in endings for text in base.texts]
    ids = [name + ending for ending in endings for name in base.document_ids]
    corpus = first_tokens(tokenise(texts, ids), tokens)
    genes = genes[genes["article"].isin(base.document_ids)]
    return corpus, pd.concat(genes.assign(article=genes["article"] + end) for end in endings)


def match(texts, ids, lists):
    began = time.perf_counter()
    corpus = tokenise(texts, ids)
    tokenised = time.perf_counter()
    names = len(lists.label(corpus))
    return {"seconds": time.perf_counter() - began, "tokenising": tokenised - began, "names": names}


def match_with_spacy(texts, ids, lists):
    """One matcher for all listed genes, which is quicker than building one for each article."""
    import spacy
    from spacy.matcher import PhraseMatcher
    from spacy.util import filter_spans

    english = spacy.blank("en")
    began = time.perf_counter()
    matcher, strings = PhraseMatcher(english.vocab, attr="LOWER"), english.vocab.strings
    listed = {}
    for article, gene in lists.genes.to_numpy().tolist():
        listed.setdefault(article, set()).add(strings.add(gene))
    for gene, name in lists.names[lists.names["gene"].isin(lists.genes["gene"])].to_numpy():
        matcher.add(gene, [english.make_doc(name)])
    names = 0
    for doc, article in zip(english.tokenizer.pipe(texts), ids, strict=True):
        found = [doc[start:end] for gene, start, end in matcher(doc) if gene in listed[article]]
        names += len(filter_spans(found))
    return {"seconds": time.perf_counter() - began, "names": names}


def parse(corpus, model, path):
    write_conllu(path, parsing.parse(corpus, model))


def with_repeated_parse(corpus, parsed):
    """Each copy has its original's parse, and a respelt word is its own lemma."""
    original = np.arange(len(corpus)) % len(parsed)
    syntax, words = parsed.syntax.take(original), np.array(corpus.words.strings(), object)
    is_same = words == np.array(parsed.words.strings(), object)[original]
    lemma = Column.of(np.where(is_same, np.array(syntax.lemma.strings(), object), words).tolist())
    return replace(corpus, syntax=Syntax(lemma, syntax.pos, syntax.relation, syntax.head))


def run(bench):
    tokens, ncbi = int(PAPER_TOKENS * bench.scale), bench.mirror / "ncbi"
    genes, names = read_gene_tables(
        [ncbi / "gene2pubmed_db.rda"], [ncbi / "Homo_sapiens.gene_info.gz"]
    )
    base = distinct_abstracts(bench.mirror, GeneLists(genes, names), tokens)
    corpus, genes = copies(base, genes, tokens)
    lists, size = GeneLists(genes, names), f"{len(corpus):,} tokens"

    ours = bench.call(match, corpus.texts, corpus.document_ids, lists)
    peer = bench.call(match_with_spacy, corpus.texts, corpus.document_ids, lists)
    note = (
        f"tokenising takes {ours.result['tokenising']:.1f} s of it; finds "
        f"{ours.result['names']:,} names, and spaCy {peer.result['names']:,}"
    )
    task = f"Tokenise and match gene lists, {size}"
    bench.record(task, ours, peer, "spaCy PhraseMatcher", target=2, note=note)

    noisy, parses = bench.work / "noisy.iob2", bench.work / "noisy.conllu"
    parsed = bench.call(parse, base, str(bench.mirror / "models/en_core_web_sm-3.8.0"), parses)
    note = (
        "each distinct abstract is parsed once and its copies share the parse; "
        f"at this rate {size} take {parsed.seconds * len(corpus) / len(base):.0f} s"
    )
    bench.record(f"Parse with spaCy, {len(base):,} tokens", parsed, note=note)

    write(noisy, corpus, lists.label(corpus))
    write_conllu(parses, with_repeated_parse(corpus, read_conllu(parses)))
    for tagger, options, note in (
        ("hmm", [], ""),
        ("crf2", ["--parse", parses], "two threads, from files to model; the limit is 4,096 MB"),
    ):
        train = ["nerblend", "train", noisy, "--tagger", tagger, "-o", bench.work / "model"]
        bench.record(f"Train {tagger}, {size}", bench.command([*train, *options]), note=note)
