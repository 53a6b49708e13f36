"""Studies count mentions by characters, as `nerblend score` does."""

import json

from nerblend.alignment.align import read_aligned
from nerblend.formats.read import read_quietly
from nerblend.studies.combination.inputs import make_pool
from nerblend.studies.combination.parts import join
from nerblend.studies.combination.pool import load_pool, save_pool
from nerblend.studies.combination.study import pool_blocks
from tests.formats.small import save

TEXT = "The hTERT gene is active."
FILES = {
    "gold": [[4, 9, "all"], [4, 14, "DNA"]],
    "both": [[4, 9, "all"], [4, 14, "DNA"]],
    "part": [[5, 9, "all"], [4, 14, "DNA"]],
}
EXACT = ["gold", "found", "exact"]


def test_a_pool_keeps_nested_and_partial_mentions(tmp_path):
    paths = {}
    for name, spans in FILES.items():
        records = (json.dumps({"id": i, "text": TEXT, "spans": spans}) for i in "ab")
        paths[name] = save(tmp_path / name, "\n".join(records))
    systems = [str(paths["part"]), str(paths["both"])]
    pool, _ = make_pool("p", read_aligned(paths["gold"], systems))
    save_pool(tmp_path / "pool.zip", pool, {})
    tables = join(pool_blocks(load_pool(tmp_path / "pool.zip")[0], {}, None)[0])

    def rows(table, key, query):
        chosen = tables[table].query(query)
        return list(zip(chosen[key], chosen[EXACT].to_numpy().tolist(), strict=True))

    assert rows("systems", "system", "type == 'all'") == [("both", [4, 4, 4]), ("part", [4, 4, 2])]
    assert dict(rows("systems", "type", "system == 'part'"))["all (type)"] == [2, 2, 0]
    assert dict(rows("scores", "method", "type == 'all'"))["oracle-span"] == [4, 4, 4]
    example = tables["examples"].query("system == 'part'").iloc[0]
    assert example[["kind", "text", "gold_text"]].tolist() == ["boundary", "TERT", "hTERT"]


def test_the_gold_of_a_gene_study_keeps_every_mention(nerblend, mirror, tmp_path):
    papers = mirror / "cellfinder"
    names, related = tmp_path / "names.jsonl", tmp_path / "related.jsonl"
    settings = json.dumps({"types": ["GeneProtein"]})
    nerblend("step", "gene-gold", papers, "-o", names, "--related", related, "--settings", settings)
    assert len(read_quietly(names).mentions) == 1750
