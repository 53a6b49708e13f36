"""The kinds of study. Each is a folder here, and a file of rules in workflow/rules/."""

from nerblend.studies.combination.kind import COMBINATION
from nerblend.studies.dictionary.kind import DICTIONARY
from nerblend.studies.genes.kind import GENES

KINDS = {"combination": COMBINATION, "genes": GENES, "dictionary": DICTIONARY}
