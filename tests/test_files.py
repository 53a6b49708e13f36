import gzip
import os
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from nerblend.errors import InputError
from nerblend.files import read_text, together, write_text


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_redirected_output_is_neither_replaced_nor_emptied(name, tmp_path):
    (tmp_path / "link").symlink_to("/dev/stdout")
    code = f"import nerblend.files as f; f.write_text(f.Path({name!r}), 'b')"
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"a")
        subprocess.run([sys.executable, "-c", code], stdout=log, cwd=tmp_path, check=True)
        log.write(b"c")
    assert (tmp_path / "log").read_text() == "abc"


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with together():
        write_text(pipe, "a")
    assert os.read(reader, 9) == b"a"
    assert pipe.is_fifo()
    os.close(reader)


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_one(tmp_path):
    path, link = tmp_path / ("a" * 255), tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_text(link, "new")
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (0o600, "new")
    assert set(tmp_path.iterdir()) == {path, link}


@pytest.mark.parametrize("bad", ["folder", "old/below", "/dev/full"])
@pytest.mark.parametrize("first", ["old", "new"])
def test_two_outputs_appear_both_or_neither(first, bad, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "old").write_text("old")
    with pytest.raises(OSError, match=bad), together():
        write_text(tmp_path / first, "new")
        write_text(tmp_path / bad, "new")
    assert {path.name for path in tmp_path.iterdir()} == {"folder", "old"}
    assert (tmp_path / "old").read_text() == "old"


def test_standard_output_waits_for_the_other_output(tmp_path, capfd):
    with pytest.raises(IsADirectoryError), together():
        write_text(Path("-"), "early")
        write_text(tmp_path, "")
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"a", mtime=0), "end its name in .gz"),
        (zipfile.stringFileHeader + b"\0", "zip archive"),
        (b"%PDF-1.7\n\xe2\xe3", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0", "binary file"),
        (b"\x80\x04\x95\x10\0", "binary file"),
    ],
)
def test_a_binary_file_is_not_told_to_become_utf8(content, cause, tmp_path):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=cause) as refusal:
        read_text(tmp_path / "a")
    assert "UTF-8" not in str(refusal.value)
