"""The methods of combining, by name. To add one, add a row."""

from typing import TYPE_CHECKING

from nerblend.registry import Registry

if TYPE_CHECKING:
    from nerblend.combiners.base import Combiner

# With `-iob2`, a method that labels tokens keeps adjacent entities apart. K is a number.
COMBINERS: "Registry[Combiner]" = Registry(
    "method",
    "nerblend.combiners.base:Combiner",
    "nerblend.combiners",
    {
        "span": "nerblend.combiners.span.model:SpanCombiner",
        "majority": "nerblend.combiners.majority:Majority",
        "best-single": "nerblend.combiners.vote:Vote",
        "vote": "nerblend.combiners.vote:Vote",
        "vote-iob2": "nerblend.combiners.vote:Vote",
        "vote-K": "nerblend.combiners.vote:Vote",
        "vote-K-iob2": "nerblend.combiners.vote:Vote",
        "exp": "nerblend.combiners.exponential:Exponential",
        "exp-iob2": "nerblend.combiners.exponential:Exponential",
        "exp-per-type": "nerblend.combiners.exponential:Exponential",
        "exp-per-type-iob2": "nerblend.combiners.exponential:Exponential",
        "crf": "nerblend.combiners.crf:TiedCrf",
        "crf-iob2": "nerblend.combiners.crf:TiedCrf",
        "crf-untied": "nerblend.combiners.untied:UntiedCrf",
        "crf-untied-iob2": "nerblend.combiners.untied:UntiedCrf",
    },
)
