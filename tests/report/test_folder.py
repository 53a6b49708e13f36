import pytest

from nerblend.errors import InputError
from nerblend.files import STANDARD, write_text
from nerblend.report.folder import new_folder


def fill(folder, *names, fail=False):
    with new_folder(folder) as scratch:
        for name in names:
            write_text(scratch / name, name)
        if fail:
            raise KeyboardInterrupt


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_an_interrupted_run_leaves_things_as_they_were(tmp_path):
    fill(tmp_path / "old", "a", "sub/b")
    before = snapshot(tmp_path)
    for name in ("new", "old"):
        with pytest.raises(KeyboardInterrupt):
            fill(tmp_path / name, "c", fail=True)
    assert snapshot(tmp_path) == before


def test_an_earlier_result_is_replaced_in_place_and_hidden_files_stay(tmp_path):
    (tmp_path / ".git").mkdir()
    inode = tmp_path.stat().st_ino
    fill(tmp_path, "a", "sub/b")
    fill(tmp_path, "sub/c")
    names = {path.relative_to(tmp_path).as_posix() for path in snapshot(tmp_path)}
    assert names == {".git", ".nerblend-files.json", "sub", "sub/c"}
    assert tmp_path.stat().st_ino == inode


@pytest.mark.parametrize("earlier", [(), ("a", "sub/b")])
@pytest.mark.parametrize("name", ["a", "sub/notes.txt"])
def test_a_file_that_the_user_added_or_edited_is_never_lost(tmp_path, earlier, name):
    if earlier:
        fill(tmp_path, *earlier)
    write_text(tmp_path / name, "mine")
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=f"holds {name[0]}.*new or empty folder"):
        fill(tmp_path, "a")
    assert snapshot(tmp_path) == before


def test_a_file_saved_during_the_run_is_not_lost(tmp_path):
    with pytest.raises(InputError, match="holds notes"), new_folder(tmp_path):
        (tmp_path / "notes").write_text("mine")
    assert snapshot(tmp_path) == {tmp_path / "notes": b"mine"}


def test_a_file_or_standard_output_is_not_a_folder(tmp_path):
    with pytest.raises(InputError, match="standard output"):
        fill(STANDARD, "a")
    (tmp_path / "gold").write_text("mine")
    with pytest.raises(InputError, match="this is a file"):
        fill(tmp_path / "gold", "a")
