"""A `span` model in an archive, of today's format or of format 1."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field, StrictBool, TypeAdapter

from nerblend.archive import State
from nerblend.combiners.span.parameters import Parameters
from nerblend.combiners.span.votes import Reliability

Number = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]
Weights = dict[str, Number]
RENAMED = {"habits.form": "proposers.shape", "habits.context": "proposers.context"}
ARRAYS = ("tagger_share", "proposal", "silence")
VALUES = {
    "first_weights": Weights,
    "weights": Weights,
    "reads_words": StrictBool,
    "labelled": StrictBool,
    "lexicon": dict[str, Weights],
}


def parameters_state(parameters: Parameters) -> State:
    arrays = {f"reliability/{k}": a for k, a in parameters.reliability._asdict().items()}
    return State(
        {name: getattr(parameters, name) for name in ("types", *VALUES)},
        arrays | {name: getattr(parameters, name) for name in ARRAYS},
    )


def parameters_from(state: State, systems: int) -> Parameters:
    if state.format < 2:
        state = _from_format_1(state.values)
    types = state.strings("types")
    shape = len(types) + 1, systems
    reliability = Reliability(
        state.numbers("reliability/vote", *shape),
        state.numbers("reliability/silence", *shape),
        state.numbers("reliability/rule_like", shape[0]),
        state.numbers("reliability/correlation", shape[0]),
    )
    if any((each < 0).any() for each in reliability):
        raise ValueError("a system's reliability is negative")
    return Parameters(
        types=types,
        reliability=reliability,
        tagger_share=state.numbers("tagger_share", shape[0]),
        proposal=state.numbers("proposal", *shape),
        silence=state.numbers("silence", *shape),
        **{name: _checked(kind, state.values[name]) for name, kind in VALUES.items()},
    )


def _from_format_1(values: dict[str, Any]) -> State:
    """There, a system had one weight for all types, and its silence counted as much as its vote."""
    weights, systems, lexicon = values["adjustment"]
    votes, proposal = (np.array([_checked(list[Number], v)]) for v in (values["votes"], systems))
    converted = {
        "types": [],
        "first_weights": values["prior"][0],
        "weights": {RENAMED.get(k, k): v for k, v in _checked(Weights, weights).items()},
        "reads_words": not _checked(StrictBool, values["wordless"]),
        "labelled": bool(lexicon),
        "lexicon": lexicon,
    }
    reliability = Reliability(votes, votes, np.zeros(1), np.zeros(1))._asdict()
    arrays = {f"reliability/{name}": array for name, array in reliability.items()}
    arrays |= {"tagger_share": np.zeros(1), "proposal": proposal, "silence": np.zeros(votes.shape)}
    return State(converted, arrays)


def _checked(kind: Any, value: Any) -> Any:
    return TypeAdapter(kind).validate_python(value)
