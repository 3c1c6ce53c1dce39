import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

MARCH = "date,P1,P2\n2021-03-14,1,10\n2021-03-21,2,20\n"


@pytest.fixture
def site(cli, tmp_path):
    class Site:
        path = tmp_path / "new.damproj"

        def take(self, text, *options, kind="readings", name="file.csv", code=0):
            if text is not None:
                (tmp_path / name).write_text(text, "utf-8")
            result, out, err = cli("import", self.path, kind, tmp_path / name, *options)
            assert (result, out) == (code, ""), err
            return err

        def lines(self, kind="readings", *options):
            code, out, err = cli("export", self.path, kind, *options)
            assert code == 0, err
            return out.splitlines()

    return Site()


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("readings", "point,date,value\n=1+1,2021-03-14 08:00:00,1.5\n<b>,2021-03-14 00:00:00,2.0"),
        ("environment", "date,level,temperature,rain\n2021-03-14,150.5,,2.0\n2021-03-15,,3.0,0.0"),
        ("pits", "pit,lift,date,dry_density,passes,cmv,retest_of\nK1,007,2021-03-14,2.1,8,5.0,K0"),
        ("sieves", "sample,size_mm,passing_pct\nK1,5.0,30.0\nK1,60.0,100.0"),
        ("roller", "time,x,y,vibration,machine,lift\n2021-03-14 08:00:00.200,1.0,2.0,1,R 1,L1"),
        ("weather", "time,temperature,humidity\n2021-03-14 08:00:00,-3.0,80.0"),
        ("boundary", "lift,x,y\nL1,0.0,0.0\nL1,9.0,0.0\nL1,9.0,5.0\nL1,0.0,0.0"),
    ],
)
def test_export_gives_back_what_was_imported_and_twice_changes_nothing(site, kind, text):
    site.take(text, kind=kind)
    exported = site.lines(kind)
    as_read = [pd.read_csv(io.StringIO(t), dtype=str) for t in (text, "\n".join(exported))]
    pd.testing.assert_frame_equal(*as_read, check_like=True)
    before = site.path.read_bytes()
    assert "0 new" in site.take("\n".join(exported), kind=kind, name="again.csv")
    assert site.path.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("date,P1\n2021-03-14,oops\n2021-03-21,1\n", [], ["file.csv", "row 2", "B (P1)", "--text"]),
        ("date,P1\n03/04/2021,1\n", [], ["--dates day-first", "--dates month-first"]),
        ("a,b\nx,1\n", [], ["“Date”", "--map COLUMN=date"]),
        (MARCH, ["--map", "P9=value"], ["no column P9", "2 P1"]),
        (MARCH, ["--map", "P1=speed"], ["not a role", "value"]),
        (MARCH, ["--map", "P1"], ["COLUMN=ROLE"]),
        (MARCH, ["--unit", "ell"], ["not a unit"]),
        ("", [], ["empty"]),
    ],
)
def test_bad_input_is_named_and_changes_nothing(site, tmp_path, text, options, words):
    message = site.take(text, *options, code=2)
    assert all(word in message for word in words), message
    assert [path.name for path in tmp_path.iterdir()] == ["file.csv"]
    site.take("date,Q1\n2020-01-13,1\n", name="good.csv")
    before = site.path.read_bytes()
    site.take(text, *options, code=2)
    assert site.path.read_bytes() == before


def test_a_missing_file_or_a_file_that_is_no_project(site):
    assert "cannot be read" in site.take(None, code=2)
    site.path.write_text("minutes of the meeting")
    assert "not a Dam Workbench project" in site.take(MARCH, code=2)
    assert site.path.read_text() == "minutes of the meeting"


def test_next_month_is_shown_then_stored_then_undone(site, cli):
    site.take(MARCH)
    march, april = site.lines(), "date,P1,P2\n2021-03-21,2.5,20\n2021-04-04,3,\n"
    told = site.take(april, "--dry-run")
    assert "1 new, 1 identical, 1 changed" in told and "2021-03-21 P1: 2 to 2.5" in told
    assert site.lines() == march
    site.take(april)
    both = site.lines()
    assert both[1:4] == ["P1,2021-03-14,1.0", "P1,2021-03-21,2.5", "P1,2021-04-04,3.0"]
    assert cli("undo", site.path)[0] == 0
    assert site.lines() == march
    assert [line[-1] for line in cli("history", site.path)[1].splitlines()[1:]] == ["1", "0"]
    cli("undo", site.path, "--restore")
    assert site.lines() == both


def test_the_mapping_is_remembered_even_with_a_new_instrument(site):
    first = "Tag,A1,A2,A3,Check\n13/03/2021,0.001,0.002,0.003,7\n"
    site.take(first, "--map", "Check=ignore", "--unit", "m", "--sense", "up")
    site.take("Tag,A1,A2,A3,A4,Check\n03/04/2021,0.004,,,0.005,7\n", name="april.csv")
    assert [line for line in site.lines() if "-04-" in line] == [
        "A1,2021-04-03,-4.0",
        "A4,2021-04-03,-5.0",
    ]
    assert "A1,2021-04-03,4.0" in site.lines("readings", "--raw")
    assert "--dates" in site.take(None, "--afresh", name="april.csv", code=2)


def test_a_date_that_reads_both_ways_alike_sets_no_habit(site):
    site.take("date,P1\n01/01/2021,1\n")
    assert "--dates" in site.take("date,P1\n02/01/2021,1\n", code=2)


def test_screen_prints_what_is_proposed(site, cli):
    days = pd.date_range("2021-01-01", periods=40).strftime("%Y-%m-%d")
    site.take("date,P1\n" + "".join(f"{d},{n % 3 + 50 * (n == 20)}\n" for n, d in enumerate(days)))
    (line,) = cli("screen", site.path)[1].splitlines()[1:]
    assert line.startswith("P1,spike,2021-01-21,2021-01-21,5")


def test_elevations_become_settlement_from_one_datum(site):
    site.take("日期,高程(m)\n2021-03-14,1234.5678\n2021-03-21,1234.5601\n", name="S1.csv")
    site.take("日期,高程(m)\n2021-04-04,1234.55\n", name="S1.csv")
    assert site.lines()[1:] == ["S1,2021-03-14,0.0", "S1,2021-03-21,7.7", "S1,2021-04-04,17.8"]


def test_two_instruments_under_one_header_stay_apart(site):
    for name, step in (("J1.csv", 1), ("J2.csv", 5), ("J2.csv", 5)):
        rows = "".join(f"2021-03-{day},{day * step}\n" for day in range(13, 20))
        site.take("Date,Crackwidth\n" + rows, name=name)
    assert [line for line in site.lines() if "03-13" in line] == [
        "Crackwidth,2021-03-13,13.0",
        "J2,2021-03-13,65.0",
    ]


def test_sheets_that_belong_together_are_all_read(site, tmp_path):
    def save(sheets):
        book = openpyxl.Workbook()
        book.active.append(["Read me"])
        for title, rows in sheets.items():
            page = book.create_sheet(title)
            for row in rows:
                page.append(row)
        book.save(tmp_path / "book.xlsx")

    save({name: [["date", "settlement"], ["2021-03-14", n]] for n, name in enumerate("AB")})
    assert "Sheets not read: Sheet" in site.take(None, name="book.xlsx")
    save({f"{year}": [["date", "C", "D"], [f"{year}-03-14", year, None]] for year in (2020, 2021)})
    site.take(None, name="book.xlsx")
    assert [line[:6] for line in site.lines()[1:]] == ["A,2021", "B,2021", "C,2020", "C,2021"]
    save({name: [["date", f"{name}1", f"{name}2"], ["2021-03-14", 1, 2]] for name in "EG"})
    assert "--sheet E | --sheet G" in site.take(None, name="book.xlsx", code=2)
    assert "Its sheets are" in site.take(None, "--sheet", "H", name="book.xlsx", code=2)


def test_the_lift_comes_from_the_option_the_column_or_the_file(site):
    log = "time,x,y,lift\n2021-03-14 08:00:0{},1,2,{}\n"
    site.take(log.format(1, "own"), "--lift", "given", kind="roller")
    site.take(log.format(2, "own"), kind="roller")
    site.take(log.format(3, ""), kind="roller", name="stem.csv")
    assert [line.split(",")[-1] for line in site.lines("roller")[1:]] == ["given", "own", "stem"]


def test_latitude_and_longitude_share_one_plane(site):
    log = "time,Lat,Long\n2021-03-14 08:00:0{},{},{}\n"
    site.take(log.format(1, 45, 100), kind="roller")
    site.take(log.format(2, 45.001, 100.001), kind="roller")
    places = pd.read_csv(io.StringIO("\n".join(site.lines("roller"))))[["x", "y"]]
    # At 45°, a degree is 78,847 m of longitude and 111,132 m of latitude.
    np.testing.assert_allclose(places, [[0, 0], [78.847, 111.132]], atol=0.003)


def test_a_corrected_pit_replaces_its_row_and_keeps_what_the_file_omits(site):
    site.take("pit,dry_density,moisture\nK1,2.1,4\nK2,2.2,5\n", kind="pits")
    assert "1 new, 0 identical, 1 changed" in site.take(
        "pit,dry_density\nK1,2.15\nK3,2\n", kind="pits"
    )
    assert site.lines("pits")[1:] == ["K1,2.15,4.0", "K2,2.2,5.0", "K3,2.0,"]


def test_pits_without_names_may_be_alike(site):
    for _ in range(2):
        site.take("dry_density,moisture\n2.1,4\n2.1,4\n", kind="pits")
    assert len(site.lines("pits")) == 3
