"""A model file that is damaged, or made to do harm, is refused by name and at little cost."""

import gzip
import io
import json
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nerblend import InputError, archive
from nerblend.alignment.align import read_systems
from nerblend.combiners import registry as combiners
from nerblend.formats.read import read
from nerblend.taggers import registry as taggers

RELEASED = Path(__file__).parent / "released/0b01fd4"
SAMPLE = Path(__file__).parents[1] / "resources/sample"
SYSTEMS = [str(SAMPLE / f"systems/{name}.iob2") for name in ("alder", "birch", "cedar")]
TEXT = read(SAMPLE / "jnlpba/labelled.iob2")
CORPUS, OUTPUTS = read_systems(SYSTEMS)
METHODS = ["span", "majority", "vote", "exp-per-type", "crf", "crf-untied"]
TAGGERS = ["crf-document", "dictionary", "hmm", "memm", "crf-backward"]
OLD = ["taggers/bootstrap", "taggers/ensemble", "combiners/crf-untied-iob2", "combiners/span"]


def unpacked(path):
    content = path.read_bytes()
    with zipfile.ZipFile(
        io.BytesIO(gzip.decompress(content) if path.suffix == ".gz" else content)
    ) as z:
        names = [name for name in z.namelist() if name != archive.HEADER]
        return json.loads(z.read(archive.HEADER)), {n: np.load(z.open(n)) for n in names}


def packed(path, header, arrays, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as z:
        z.writestr(archive.HEADER, header if isinstance(header, str) else json.dumps(header))
        for name, array in arrays.items():
            with z.open(name, "w") as member:
                member.write(array) if isinstance(array, bytes) else np.save(member, array)
    return path


@pytest.fixture(scope="module", params=[*TAGGERS, *(f"combiner {m}" for m in METHODS), *OLD])
def model(request, tmp_path_factory):
    """The header and the arrays of a sound model."""
    name, path = request.param, tmp_path_factory.mktemp("model") / "model"
    if name in OLD:
        return unpacked(RELEASED / f"{name}.model.gz")
    if name in TAGGERS:
        taggers.save(path, taggers.create(taggers.configured(name)).fit(TEXT.corpus, TEXT.spans))
    else:
        fitted = combiners.create(name.split()[1]).fit(CORPUS, OUTPUTS, OUTPUTS["alder"])
        combiners.save(path, fitted)
    return unpacked(path)


def refused(path, header, arrays):
    """Whether loading blames the file. If it does not, the model must work."""
    packed(path, header, arrays)
    try:
        if header["kind"] == "tagger":
            found = taggers.load(path).predict(TEXT.corpus)
        else:
            found = combiners.load(path).predict(CORPUS, OUTPUTS)
    except InputError as error:
        return str(error).startswith(str(path))
    found.triples()
    return False


def some(arrays):
    """One array of each name, whichever member or template it belongs to."""
    return {"".join(filter(str.isalpha, name)): name for name in arrays}.values()


def test_nan_is_refused_in_any_array(model, tmp_path):
    header, arrays = model
    assert not refused(tmp_path / "m", header, arrays)
    for name in some(arrays):
        assert refused(tmp_path / "m", header, arrays | {name: arrays[name] * np.nan}), name


@pytest.mark.parametrize(
    "damage",
    [
        lambda a: a[: len(a) // 2],
        lambda a: np.concatenate([a, a]),
        lambda a: a[None],
        lambda a: a.astype(str),
        lambda a: a.astype(int if a.dtype.kind == "f" else float),
        lambda a: a[::-1],
        lambda a: a + np.array(100 if a.dtype == np.uint8 else 1_000_000, a.dtype),
        lambda a: -a - 1,
    ],
    ids=["cut", "doubled", "nested", "text", "retyped", "reversed", "shifted", "negative"],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_array_that_does_not_fit_is_refused_or_harmless(model, tmp_path, damage):
    header, arrays = model
    outcomes = [
        refused(tmp_path / "m", header, arrays | {n: damage(arrays[n])}) for n in some(arrays)
    ]
    if arrays and len(damage(np.zeros(4))) < 4:
        assert any(outcomes)


def damaged(value, depth=0):
    """Copies of a JSON value with one part missing, cut, of another type, or NaN."""
    yield from (None, "x", float("nan"))
    if isinstance(value, list) and value:
        yield value[: len(value) // 2]
        places = range(len(value)) if isinstance(value[0], dict | list) and len(value) < 5 else [0]
        for i in places:
            yield from ([*value[:i], new, *value[i + 1 :]] for new in damaged(value[i]))
    elif isinstance(value, dict):
        for key in value if len(value) < 8 else list(value)[:1]:
            if key not in ("settings", "1", "2", "3"):  # pydantic's, and further members
                yield {name: each for name, each in value.items() if name != key}
                yield from (value | {key: new} for new in damaged(value[key]))


def test_a_header_that_does_not_fit_is_refused_or_harmless(model, tmp_path):
    header, arrays = model
    variants = [header | {"values": values} for values in damaged(header["values"])]
    outcomes = [refused(tmp_path / "m", variant, arrays) for variant in variants]
    assert sum(outcomes) > len(outcomes) / 2


def npy(shape):
    content = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(content, header)
    return content.getvalue()


def bombs(header, arrays):
    yield "unpacks to over", header, {"x.npy": npy((10_000_000,)) + bytes(80_000_000)}
    yield "not of the size that it states", header, {"x.npy": npy((1 << 40,))}
    yield "header lists", json.dumps(header)[:-1] + ',"x":[' + "[]," * 3_000_000 + "[]]}", arrays
    chain = header["values"]["tagger"]["model"]["chain"]
    chain["types"] = [f"t{i}" for i in range(100_000)]
    yield "200,001 labels", header, arrays
    chain["types"] = chain["types"][:300]
    wide = {"tagger/model/chain/transitions.npy": np.zeros((602, 601), np.float32)}
    yield (
        "MiB of tables",
        header,
        arrays | wide | {"tagger/model/extractor/0.npy": np.arange(10**6)},
    )


def test_a_small_file_cannot_ask_for_much_memory(tmp_path):
    for cause, header, arrays in bombs(*unpacked(RELEASED / "taggers/crf.model.gz")):
        path = packed(tmp_path / "m", header, arrays, zipfile.ZIP_DEFLATED)
        tracemalloc.start()
        with pytest.raises(InputError, match=cause):
            taggers.load(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 50 << 20, cause


def test_a_gzipped_file_is_unpacked_only_so_far(tmp_path):
    (tmp_path / "m.gz").write_bytes(gzip.compress(bytes(1 << 20)) * 3000)
    with pytest.raises(InputError, match="unpacks to over"):
        taggers.load(tmp_path / "m.gz")


def test_a_model_that_could_not_be_loaded_is_not_saved(tmp_path):
    with pytest.raises(InputError, match="weights holds NaN"):
        archive.save(tmp_path / "m", "tagger", archive.State({}, {"weights": np.array([np.nan])}))
    assert not list(tmp_path.iterdir())


def test_absurd_weights_give_a_message_when_probabilities_are_asked_for(nerblend, tmp_path):
    header, arrays = unpacked(RELEASED / "taggers/crf.model.gz")
    huge = {n: a * 1e4 if a.dtype.kind == "f" else a for n, a in arrays.items()}
    model = packed(tmp_path / "model", header, huge)
    result = nerblend("tag", model, SAMPLE / "jnlpba/test.iob2", "--confidence")
    assert (result.code, result.out) == (1, "")
    assert "may be damaged" in result.err
