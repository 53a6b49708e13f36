"""`nerblend compare` on awkward names, and the page in a real browser."""

import csv
import random
import re
import shutil
import subprocess
from collections import Counter
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

import nerblend as package
from nerblend.cli.main import main
from nerblend.formats.tables import read_table
from nerblend.report.page.examples import pieces
from tests.report.conftest import describe

NAMES = ["<script>", "+1+1", "$x_1$", "a&b"]
TYPES = ["<script>", "=1+1", "$x_1$", "a&b"]
WORDS = [*TYPES, "</script><img/src=x/onerror=alert(1)>", "<!--", "NA"]
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def write_labels(path, seed, error_rate, sentences=40):
    truth, noise = random.Random(0), random.Random(seed)
    labels = [*(f"B-{name}" for name in TYPES), "O", "O", "O"]
    lines = []
    for _ in range(sentences):
        for word in truth.sample(WORDS, len(WORDS)):
            label = truth.choice(labels)
            lines.append(
                f"{word}\t{noise.choice(labels) if noise.random() < error_rate else label}"
            )
        lines.append("")
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    gold = write_labels(folder / "gold.iob2", 0, 0)
    systems = [
        f"{name}={write_labels(folder / f'{number}.iob2', number, 0.05 + number / 10)}"
        for number, name in enumerate(NAMES, 1)
    ]
    options = ["--size", "10", "--splits", "2", "-o", str(folder / "out")]
    with pytest.raises(SystemExit) as stop:
        main(["compare", str(gold), *systems, *options])
    assert not stop.value.code
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a page, and fail if it loads anything, raises an error or opens a dialog."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.endswith("/report.html") or trouble.append(r.url))

    def open_report(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert trouble == []


def test_the_systems_table_has_the_scorers_figures(study, nerblend):
    files = [study.parent / name for name in ("gold.iob2", "1.iob2", "4.iob2")]
    scored = csv.DictReader(
        nerblend("score", *files, "--format", "tsv").out.splitlines(), dialect="excel-tab"
    )
    expected = [float(row["f"]) for row in scored if row["type"] == "all"]
    ours = read_table(study / "tables/systems.tsv").set_index("System")["F"]
    assert ours[[NAMES[0], NAMES[3]]].tolist() == pytest.approx(expected, abs=0.011)
    tests = read_table(study / "tables/significance-systems.tsv").set_index(["System", "Against"])
    assert tests.loc[(NAMES[0], NAMES[3]), "Outcome"] == "better"


def test_names_stay_text_in_plots(study):
    def texts(name):
        return " ".join(ElementTree.parse(study / f"figures/{name}.svg").getroot().itertext())

    assert all(name in texts("types") for name in TYPES)
    assert all(name in texts("weights") and name in texts("agreement") for name in NAMES)


def test_names_stay_text_in_spreadsheets_and_latex(study):
    cells = {
        cell
        for path in study.rglob("*.tsv")
        for row in csv.reader(path.read_text().splitlines(), dialect="excel-tab")
        for cell in row
    }
    assert {"'=1+1", "'+1+1"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
    source = "".join(path.read_text() for path in study.glob("tables/*.tex"))
    assert r"\$x\_1\$" in source
    assert not [name for name in ("<script>", "$x_1$", "a&b") if name in source]


def test_the_page_filters_errors_and_shows_them_as_text(study, visit):
    page = visit(study)
    assert f"{NAMES[0]} has the highest score of 4" in page.locator("#results li").inner_text()
    expect(page.locator("#results tbody tr").first).to_be_in_viewport()
    assert "publish" not in page.locator("main").text_content().lower()
    examples = read_table(study / "examples.tsv")
    expect(page.get_by_role("status")).to_have_text(f"Showing 25 of {len(examples)} examples.")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#error-list li")).to_have_count(50)

    page.locator("#filter-system").select_option("a&b")
    page.locator("#filter-type").select_option("<script>")
    page.locator("#filter-kind").select_option("spurious")
    wanted = examples.query("system == 'a&b' and type == '<script>' and kind == 'spurious'")
    sentences = (wanted["before"] + " " + wanted["text"] + " " + wanted["after"]).tolist()
    assert page.locator("#error-list p").all_text_contents() == sentences != []
    assert page.locator("#error-list mark.found").all_text_contents() == wanted["text"].tolist()
    assert page.locator("#error-list img, td script, td img").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert "span (10 labelled)" in page.locator("#filter-system option").all_inner_texts()
    assert "gold.iob2" in page.locator("#manifest").text_content()


@pytest.mark.parametrize(
    ("sentence", "gold", "marked"),
    [
        (("an IL-2 and IL-2", "receptor", "."), "IL-2 receptor", {"IL-2 ": 1, "receptor": 3}),
        (("a", "T cell line", "grew"), "cell", {"T ": 2, "cell": 3, " line": 2}),
        (("the", "IL", "-2 gene"), "IL-2", {"IL": 3, " -2": 1}),
    ],
)
def test_gold_and_prediction_are_marked_in_the_sentence(sentence, gold, marked):
    found = pieces(*sentence, gold, missed=False)
    assert "".join(text for text, _ in found) == " ".join(sentence)
    assert {text: cover for text, cover in found if cover} == marked


@pytest.fixture(scope="module")
def report(study, counts, tmp_path_factory):
    """Several studies, one of them a sample."""
    folder = tmp_path_factory.mktemp("page")
    fly = shutil.copytree(counts / "genes-fly", folder / "fly")
    describe(fly, sample=True)
    studies = [counts / "jnlpba", fly, f"a b#c={study}"]
    return package.figures(studies, folder / "out", formats=["svg"]).parent


def test_every_link_leads_somewhere(report, study, visit):
    for folder in (study, report):
        page = visit(folder)
        links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
        ids = page.evaluate("[...document.querySelectorAll('[id]')].map(node => node.id)")
        assert len(ids) == len(set(ids))
        assert {link[1:] for link in links if link[0] == "#"} <= set(ids)
        files = {folder / unquote(link) for link in links if link[0] != "#"}
        drawn = [*folder.rglob("tables/*.*"), *folder.rglob("figures/*.*"), *folder.glob("claims*")]
        assert files == set(drawn)


def test_a_verdict_opens_its_evidence_which_can_be_filtered(report, visit):
    page = visit(report)
    page.locator(".claims tbody", has_text="CRF beats EXP").get_by_role("link").first.click()
    table = page.locator("#study-jnlpba-table-significance")
    expect(table.locator("table")).to_be_in_viewport()
    expect(page.get_by_text("Sample: not results")).to_be_in_viewport()
    table.locator("label", has_text="Against").get_by_role("combobox").select_option("exp")
    rows = read_table(report / "jnlpba/tables/significance.tsv")
    expect(table.locator("tbody tr:visible")).to_have_count(list(rows["Against"]).count("exp"))


def test_a_phone_shows_legible_plots_and_the_names_of_rows(report, visit):
    page = visit(report)
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    scales = page.evaluate(
        "[...document.images].map(i => i.getBoundingClientRect().width / i.naturalWidth)"
    )
    assert min(scales) * 7 * 96 / 72 >= 10  # the smallest text, in pixels
    page.get_by_text("Table 4 of Si").click()
    table = page.get_by_role("group", name="Table 4 of Si").first
    table.scroll_into_view_if_needed()
    table.evaluate("node => node.scrollLeft = 9999")
    expect(table.get_by_role("cell", name="vote-3", exact=True).first).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext")
def test_a_printed_page_holds_every_table_whole(report, visit, tmp_path):
    page = visit(report)
    page.pdf(path=tmp_path / "page.pdf", format="A4", prefer_css_page_size=True)
    printed = subprocess.check_output(["pdftotext", "-raw", tmp_path / "page.pdf", "-"], text=True)
    cells = " ".join(page.locator(".data td.n").all_text_contents())
    decimals = re.compile(r"\d+\.\d+")
    assert not Counter(decimals.findall(cells)) - Counter(decimals.findall(printed))
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less its margins
    widths = page.evaluate("[...document.querySelectorAll('table')].map(t => t.offsetWidth)")
    assert min(widths) > 0 and max(widths) <= 703


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        (["a", "a"], "two systems are called"),
        (["a", "short"], "short"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(nerblend, tmp_path, systems, message):
    gold = write_labels(tmp_path / "gold", 0, 0)
    write_labels(tmp_path / "a", 1, 0.2)
    write_labels(tmp_path / "short", 2, 0.2, sentences=39)
    result = nerblend("compare", gold, *(tmp_path / s for s in systems), "-o", tmp_path / "out")
    assert result.code == 1
    assert message in result.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "gold", "short"]
