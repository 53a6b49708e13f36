"""`nerblend compare` on awkward names, and the page in a real browser."""

import csv
import random
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from nerblend import papers
from nerblend.cli.main import main
from nerblend.formats.tables import read_table
from nerblend.report import contents
from nerblend.report.page.render import write_page
from tests.report import made_up
from tests.report.made_up import load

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
    assert page.locator("h2").all_inner_texts()[0] == "Comparison"
    assert "publish" not in page.locator("main").text_content().lower()
    examples = read_table(study / "examples.tsv")
    expect(page.get_by_role("status")).to_have_text(f"Showing 25 of {len(examples)} examples.")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#error-list li")).to_have_count(50)

    page.get_by_label("System", exact=True).select_option("a&b")
    page.get_by_label("Type", exact=True).select_option("<script>")
    page.get_by_label("Kind", exact=True).select_option("spurious")
    wanted = examples.query("system == 'a&b' and type == '<script>' and kind == 'spurious'")
    sentences = (wanted["before"] + " " + wanted["text"] + " " + wanted["after"]).tolist()
    assert page.locator("#error-list p").all_text_contents() == sentences != []
    assert page.locator("#error-list mark").all_text_contents() == wanted["text"].tolist()
    assert page.locator("#error-list img, td > *").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert "gold.iob2" in page.locator("#manifest").text_content()


def test_claims_come_first_and_fit_a_phone(study, visit, tmp_path):
    studies = [
        load("jnlpba", made_up.combination(tmp_path / "a", {"crf": 75}), sample=True),
        load("fly", made_up.genes(tmp_path / "b", with_papers=False), sample=True),
    ]
    for each in (each for shown in studies for each in contents.figures(shown)):
        shutil.copy(study / "figures/headline.svg", tmp_path / f"{each.name}.svg")
    write_page(studies, papers.judge(studies), [tmp_path] * 2, study / "manifest.json", tmp_path)
    page = visit(tmp_path)
    headings = ["Claims", "jnlpba", "fly", "Errors in their sentences", "Manifest"]
    assert page.locator("h2").all_inner_texts() == headings
    expect(page.get_by_role("note")).to_contain_text("bundled sample")
    claim = page.locator(".claims tbody", has_text="F reaches 0.96")
    expect(claim.locator(".verdict")).to_have_text("does not hold")
    expect(claim).to_contain_text("96.4")
    expect(claim).to_contain_text("that is a guess")

    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_text("Table 4. Combiners").click()
    expect(page.get_by_role("group", name="Table 4. Combiners")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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
