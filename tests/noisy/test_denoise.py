import numpy as np
import pytest
from scipy.stats import betabinom, binom

from nerblend.corpus.tokenise import tokenise
from nerblend.noisy.abbreviations import other_uses
from nerblend.noisy.denoise import follow_abbreviations
from nerblend.noisy.gazetteer import GeneNames
from nerblend.noisy.list_estimates import _log_beta_binomial, from_lists
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import covered, find_names, gene_spans, longest, name_key

SYMBOLS = [f"ABC{number}" for number in range(1, 21)]
NAMES = [
    *((symbol, symbol) for symbol in [*SYMBOLS, "WAS", "DAXX", "LHB", "NAS1"]),
    ("cftr", "CFTR"),
    ("cftr", "CF"),
    ("egf", "EGF"),
    ("egf", "epidermal growth factor"),
    ("egf", "p85"),
    ("cftr", "p85"),
]
GAZETTEER = GeneNames.of(NAMES)


def denoised(text, *listed):
    """The names and doubtful tokens of `text`, beside articles that list their symbols."""
    corpus = tokenise([text, *(f"{name} was cloned." for name in SYMBOLS)], [""] * 21)
    spans, _ = find_names(corpus, sorted(map(name_key, [*listed, *SYMBOLS])))
    is_ours = corpus.document_of == 0
    texts = np.array(spans.strings(corpus.words))
    spans = spans.take(np.where(is_ours[spans.start], np.isin(texts, listed), texts != "was"))
    matched = MatchedText.of(corpus, GAZETTEER)
    estimate = follow_abbreviations(matched, from_lists(matched, longest(spans), relabel=True))
    names, doubtful = estimate.names, estimate.doubtful & ~covered(estimate.names, len(corpus))
    words = corpus.words
    return names.take(is_ours[names.start]).strings(words), words.take(doubtful & is_ours).strings()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("ABC1", "symbol exact upper numbered"),
        ("Abc-1", "symbol recased initial numbered"),
        ("was", "symbol recased lower 3"),
        ("CF", "synonym exact upper 2"),
        ("p85", "shared exact lower numbered"),
        ("Epidermal growth-factor", "synonym phrase"),
        ("hDaxx", "symbol recased initial 4"),
        ("Nas1p", "symbol recased initial numbered"),
        ("LHβ", "symbol exact upper 3"),
        ("ABC, 1", None),
        ("w as", None),
        ("ABC (1", None),
    ],
)
def test_kinds_of_match(text, kind):
    assert GAZETTEER.find(tokenise([text], ["1"])).kind.strings() == ([kind] if kind else [])


def test_an_unlisted_symbol_is_added_but_not_a_word_that_spells_one():
    assert denoised("ABC7 was bound to CFTR.", "CFTR") == (["ABC7", "CFTR"], [])


def test_an_official_symbol_that_is_never_listed_is_still_a_name():
    corpus = tokenise([f"{name} and ABC20 was there." for name in SYMBOLS[:19] * 3], [""] * 57)
    first = corpus.document_starts[:-1]
    estimate = from_lists(MatchedText.of(corpus, GAZETTEER), gene_spans(first, first + 1), True)
    names = estimate.names.strings(corpus.words)
    assert (names.count("ABC20"), names.count("was")) == (57, 0)


def test_a_listed_common_word_is_only_doubtful():
    assert denoised("It was there.", "was") == ([], ["was"])


def test_an_abbreviation_follows_its_long_form():
    text = "Epidermal growth factor (EpGF) helps in cystic fibrosis (CF). EpGF eases CF."
    names, doubtful = denoised(text, "Epidermal growth factor", "CF")
    assert (names, doubtful) == (["Epidermal growth factor", "EpGF", "EpGF"], [])


def test_an_unknown_long_form_with_a_gene_s_head_word_is_not_taught_as_other():
    text = "Epidermal growth factor (EGF) and tail factor (TF)."
    assert denoised(text, "EGF")[1] == ["tail", "factor", "TF"]


def test_a_term_repeats_within_its_document_only():
    corpus = tokenise(["Oct-4 and WAS: oct-4 was there.", "Oct-4 and WAS."], ["1", "2"])
    found, source = other_uses(corpus, gene_spans(np.array([0, 4]), np.array([3, 5])))
    pairs = sorted(zip(found.strings(corpus.words), source.tolist(), strict=True))
    assert pairs == [("Oct - 4", 0), ("WAS", 1), ("oct - 4", 0)]


def test_a_word_s_usual_neighbour_is_shown_at_all_its_uses():
    corpus = tokenise(["hES cells grew. Our hES cells and hES died.", "hES lines"], ["1", "2"])
    text = MatchedText.of(corpus, GAZETTEER)
    usual = np.array(text.columns(text.matches)["usually-after"].strings())
    assert usual[np.array(corpus.words.strings()) == "hES"].tolist() == ["cells"] * 3 + [""]


def test_beta_binomial_equals_scipy():
    hits, uses = np.array([0, 1, 3, 40]), np.array([1, 1, 9, 300])
    orders = binom.logpmf(hits, uses, 0.5) - uses * np.log(0.5)
    expected = betabinom.logpmf(hits, uses, 1.2, 2.8) - orders
    assert _log_beta_binomial(hits, uses, 0.3, 4) == pytest.approx(expected)
