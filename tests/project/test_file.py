import sqlite3
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np
import pytest

from dam_gui.project import Project
from dam_gui.project.codec import decode, encode
from dam_gui.project.connection import sqlite_uri
from dam_gui.project.site import SITE, Site
from dam_gui.support.arrays import Mask, Matrix
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message
from dam_gui.support.severity import Severity


def site(project):
    with project.read() as db:
        return (SITE.get(db) or Site()).name


@pytest.mark.parametrize("content", [b"", b"date,P1\n" * 200, None])
def test_another_kind_of_file_is_named_and_left_alone(tmp_path, content):
    path = tmp_path / "other.damproj"
    if content is None:
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE t (x)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a Dam Workbench project"):
        Project.open(path)
    assert path.read_bytes() == before


def test_a_newer_format_is_refused(project):
    with closing(sqlite3.connect(project.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match=r"newer version.*format 99"):
        Project.open(project.path)


def test_a_failed_action_stores_nothing(project):
    with pytest.raises(ZeroDivisionError), project.write() as db:
        SITE.put(db, "", Site("half done"))
        raise ZeroDivisionError
    assert site(project) == ""


def test_a_copy_is_whole_and_apart(project, tmp_path):
    with project.write() as db:
        SITE.put(db, "", Site("first"))
    project.save_copy(target := tmp_path / "大坝 #1 100%?.damproj")
    with project.write() as db:
        SITE.put(db, "", Site("second"))
    assert site(Project.open(target)) == "first"


@dataclass(frozen=True)
class Stored:
    values: Matrix
    nested: dict[str, tuple[Mask, ...]]
    either: Message | None
    severity: Severity


def test_the_codec_returns_what_it_was_given():
    given = Stored(
        np.array([[0.1, np.nan]]),
        {"a": (np.array([True]),)},
        Message("{n}", {"n": 2}),
        Severity.BAD,
    )
    read = decode(Stored, encode(given))
    assert np.array_equal(read.values, given.values, equal_nan=True)
    assert (read.nested["a"][0].dtype, read.either, read.severity) == (
        bool,
        given.either,
        Severity.BAD,
    )


def test_a_damaged_result_is_named():
    with pytest.raises(InputError, match="damaged"):
        decode(Stored, encode(Message("x"))[:-9])


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"C:\Dams\a b#1?%.damproj", "file:///C:/Dams/a%20b%231%3F%25.damproj"),
        (r"\\office\dams\坝.damproj", "file:////office/dams/%E5%9D%9D.damproj"),
        (r"\\?\C:\Dams\a.damproj", "file:///C:/Dams/a.damproj"),
        (r"\\?\UNC\office\dams\a.damproj", "file:////office/dams/a.damproj"),
    ],
)
def test_windows_paths_are_spelled_as_sqlite_wants_them(path, uri):
    assert sqlite_uri(PureWindowsPath(path)) == uri


@pytest.mark.skipif(sys.platform == "win32", reason="there it would name a server")
def test_sqlite_takes_a_path_that_starts_like_a_shares(project):
    assert site(Project(type(project.path)(f"/{project.path}"))) == ""


def test_a_wrong_query_is_not_blamed_on_the_file(project):
    with pytest.raises(sqlite3.OperationalError, match="no such table"), project.write() as db:
        SITE.put(db, "", Site("half done"))
        db.execute("SELECT * FROM misspelt")
