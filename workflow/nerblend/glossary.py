"""What each built-in method is, in a sentence, and its colour and marker in every figure."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# Okabe and Ito's palette. Markers differ too, so that no reading depends on colour alone.
BLACK, GREY, ORANGE, SKY = "#222222", "#8a8a8a", "#e69f00", "#56b4e9"
GREEN, BLUE, RED, PINK = "#009e73", "#0072b2", "#d55e00", "#cc79a7"


class Entry(NamedTuple):
    about: str = ""
    colour: str = GREY
    marker: str = "h"


_VOTE = "vote-K gives each token the category that most of the K best systems give it."
POOLS = {
    "public": "The outputs of systems that others built and published.",
    "trained": "Taggers that this run trained on the corpus's training data.",
}
COMBINERS = {
    "best-single": Entry("The system with the highest F on the whole test set.", BLACK, "s"),
    "best-per-type": Entry("For each entity type, the system with the highest F.", BLACK, "d"),
    "majority": Entry(
        "Keeps an entity that more than half of the systems that emit its type propose.", SKY, "p"
    ),
    "vote-3": Entry("", BLUE, "^"),
    "vote-all": Entry("", BLUE, "v"),
    "vote": Entry(_VOTE, BLUE, "v"),
    "exp": Entry("A vote with a learned weight for each system.", ORANGE, "D"),
    "exp-per-type": Entry("A vote with a learned weight for each system and category."),
    "crf": Entry("Learned weights for each system and for neighbouring labels.", GREEN, "P"),
    "crf-untied": Entry("An ordinary CRF whose features are the systems' labels."),
    "span": Entry("Scores whole entities and keeps the best that do not overlap.", RED, "o"),
    "oracle-token": Entry("An upper bound: a token's gold label, wherever any system has it."),
    "oracle-span": Entry("An upper bound: each gold entity that any system has."),
}
TAGGERS = {
    "crf-document": Entry("A CRF whose entities are reranked with evidence from the document."),
    "crf-basic": Entry("A first-order CRF with word and spelling features."),
    "crf-perceptron": Entry("A linear chain trained as an averaged perceptron."),
    "crf-aggressive": Entry("A linear chain trained by passive-aggressive updates."),
    "crf-backward": Entry("A second-order CRF that marks the ends of entities."),
    "crf-rich": Entry("The average of four CRFs, with syntactic features."),
    "memm": Entry("A maximum-entropy Markov model, left to right."),
    "svm": Entry("A linear SVM, right to left."),
    "dictionary": Entry("The longest matches of the training set's names."),
    "matching": Entry("The longest matches of the dictionary's typed names.", BLACK, "s"),
    "bootstrap-other-names": Entry("bootstrap, also given names of unknown type.", PINK, "p"),
    "hmm": Entry("A hidden Markov model.", BLUE, "s"),
    "crf1": Entry("A first-order CRF with syntactic features.", SKY, "v"),
    "crf2": Entry("A second-order CRF with syntactic features.", GREEN, "^"),
    "crf2-no-syntax": Entry("crf2 without the parser's features."),
    "switch": Entry("hmm, but the CRF in sentences with something unseen.", ORANGE, "D"),
    "constrained": Entry("crf2, with the seen names that hmm found held fixed.", PINK, "P"),
    "bootstrap": Entry("This project's tagger, trained with no gold labels.", RED, "o"),
}
WITH_TRAINING = {"span": "span also learns from the training corpus."}
CAVEATS = {  # by kind of study and method
    ("genes", "bootstrap"): "On gene names, bootstrap also reads the whole table of names, while "
    "the other taggers see only those that were matched in the training text."
}


def base_of(method: str) -> str:
    """The method that a variant, such as `exp-iob2` or `span (no labels)`, is a variant of."""
    return method.split(" (")[0].removesuffix("-iob2")


def entry(method: str) -> Entry:
    known, base = COMBINERS | TAGGERS, base_of(method)
    return known.get(base) or known.get(re.sub(r"-\d+$", "", base), Entry())


def explain(methods: Iterable[str]) -> dict[str, str]:
    """A sentence for each built-in method among these, and for the endings of their variants."""
    said = {}
    for method in methods:
        name = re.sub(r"^vote-\d+$", "vote", base_of(method))
        said[name] = entry(name).about
        if method.endswith("-iob2"):
            said["…-iob2"] = "The same method on IOB2 labels, which keep adjacent entities apart."
    return {name: said[name] for name in sorted(said, key=lambda n: n[0] == "…") if said[name]}
