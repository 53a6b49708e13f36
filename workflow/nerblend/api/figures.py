"""Tables, figures and the report, from stored counts."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from nerblend import papers
from nerblend.cores import cores
from nerblend.errors import InputError
from nerblend.forked import results_of
from nerblend.formats.source import named_paths
from nerblend.progress import progress
from nerblend.report import claims, contents
from nerblend.report.folder import new_folder
from nerblend.report.page.render import Section, write_page
from nerblend.report.plots.figure import styled
from nerblend.report.study import Study, sample_note
from nerblend.studies.figures import FigureSettings
from nerblend.studies.stored import study_folders

MANIFEST = "manifest.json"


def figures(
    results: str | Path | Iterable[str | Path], output: str | Path, **settings: Any
) -> Path:
    """Draw every table and figure from folders of counts, and return the path of the report.

    Each of `results` is a run's folder or one study's, which may be named: `NAME=FOLDER`.
    `settings` are the keys of the config's `figures` section.
    """
    chosen, output = FigureSettings.parse(settings), Path(output)
    given = named_paths(
        map(str, [results] if isinstance(results, str | Path) else results), "studies"
    )
    folders = _study_folders(given)
    if (output / "scores.tsv").exists() or study_folders(output):
        raise InputError(
            "this holds count tables, which would be lost. Choose a new folder.", output
        )
    studies = [papers.load(name, folder, chosen) for name, folder in folders.items()]
    check_choices(studies, chosen)
    studies = chosen_studies(studies if len(given) > 1 else papers.in_order(studies), chosen)
    is_one = list(given.values()) == list(folders.values()) and len(given) == 1
    manifests = {
        name: path / MANIFEST for name, path in given.items() if (path / MANIFEST).exists()
    }
    with styled(chosen), new_folder(output) as folder:
        places = [folder if is_one else folder / study.name for study in studies]
        write_report(studies, places, manifests, folder, draw=True, processes=cores())
    return output / "report.html"


def _study_folders(given: Mapping[str, Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for name, folder in given.items():
        is_study = (folder / "scores.tsv").exists()
        own = (
            {name or folder.resolve().name: folder}
            if is_study
            else {each.name: each for each in study_folders(folder)}
        )
        if not own:
            raise InputError(
                "no study here: neither it nor a subfolder has a scores.tsv. Give the folder that "
                "`nerblend compare` or the workflow wrote.",
                folder,
            )
        for study, path in own.items():
            if study in found or study == contents.SUMMARY or study.startswith("."):
                raise InputError(f"the name {study!r} is taken. Give it another: NAME={path}", path)
        found |= own
    return found


def check_choices(studies: Sequence[Study], settings: FigureSettings) -> None:
    known = {
        "studies": {study.name for study in studies},
        "systems": {name for study in studies for name in study.system_names()},
        "methods": {name for study in studies for name in study.counts["scores"]["method"]},
    }
    for key, names in known.items():
        for name in getattr(settings, key):
            if name not in names:
                choices = ", ".join(sorted(names))
                raise InputError(f"{name!r} is not among the {key} to draw. Choose from {choices}.")


def chosen_studies(studies: Sequence[Study], settings: FigureSettings) -> list[Study]:
    named = {study.name: study for study in studies}
    return [named[name] for name in settings.studies if name in named] or list(studies)


def write_report(
    studies: Sequence[Study],
    folders: Sequence[Path],
    manifests: Mapping[str, Path],
    output: Path,
    draw: bool,
    processes: int = 1,
) -> None:
    """Write report.html, the claims, and what is shown across studies.

    Each study's tables/ and figures/ are in its folder already, unless `draw` is set.
    """
    sections = [
        Section(contents.of_study(study), folder, study)
        for study, folder in zip(studies, folders, strict=True)
    ]
    unfinished = list(sections) if draw else []
    if len(studies) > 1:
        everywhere = [
            table
            for paper in papers.judge_everywhere(studies)
            for table in claims.across(paper, sample_note(studies))
        ]
        summary = Section(contents.of_studies(studies, everywhere), output / contents.SUMMARY)
        sections, unfinished = [summary, *sections], [summary, *unfinished]
    jobs = [
        job
        for section in unfinished
        for job in section.contents.jobs(section.folder / "tables", section.folder / "figures")
    ]
    with results_of(jobs, processes) as results, progress("Drawing", len(jobs)) as update:
        for done, _ in enumerate(results, 1):
            update(done, "")
    judged = papers.judge(studies)
    if judged or not draw:  # the workflow expects these files of every run
        claims.save(judged, output, sample_note(studies))
    write_page(sections, judged, manifests, output)
