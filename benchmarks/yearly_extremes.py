"""The yearly extremes of a real workbook: the program's, a plain calculation's, and those that
the workbook prints under its data. Each difference from the printed ones is given its cause.

python -m benchmarks.yearly_extremes
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, has_shared, scratch_project
from dam_gui.support.clock import Period, dates_of, days_of
from dam_gui.workflows.importing import Options, import_file
from dam_gui.workflows.periods import characteristic_values

WORKBOOK = SHARED / "raw" / "gravity-dam.xlsx"
SHEETS = "引张线", "静力水准", "倒垂线"


def plain_reading(sheet: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By pandas alone: the dated rows, in the sheet's order, and the rest."""
    cells = pd.read_excel(WORKBOOK, sheet, header=None, engine="openpyxl").dropna(axis=1, how="all")
    labels = cells.iloc[:, 0].map(str)
    names, parts = (cells[labels == label].iloc[0].ffill() for label in ("仪器编号", "观测时间"))
    cells.columns = [f"{a} {b}" if "CH" in str(b) else a for a, b in zip(names, parts, strict=True)]
    cells = cells.loc[
        :, cells.columns.str.match("EX|IP|TC", na=False) & ~cells.columns.duplicated()
    ]
    dates = pd.to_datetime(labels, format="ISO8601", errors="coerce")
    dated = (
        cells[dates.notna()].apply(pd.to_numeric, errors="coerce").set_axis(dates.dropna().array)
    )
    return dated, cells[dates.isna()].set_axis(labels[dates.isna()])


def printed(rest: pd.DataFrame) -> Iterator[tuple[int, str, str, float]]:
    for label, row in rest.iterrows():
        if found := re.fullmatch(r"(\d{4})年?最([大小])值", label):
            for point, value in pd.to_numeric(row, errors="coerce").dropna().items():
                yield int(found[1]), "max" if found[2] == "大" else "min", point, value


def cause(column: pd.Series, year: int, value: float) -> str:
    """Of a printed extreme that is not the year's."""
    years = set(column.index.year[np.isclose(column, value, 0, 1e-6)])
    if year in years:
        return "one of the year's readings, but not its extreme"
    return "a reading of another year" if years else "no reading has that value"


def main() -> None:
    with scratch_project() as project:
        import_file(project, "readings", WORKBOOK, Options(sheets=SHEETS))
        ours = {
            year: characteristic_values(project, Period.around(days_of(f"{year}-01-01"), "Y"))
            for year in range(2011, 2025)
        }
    plain, against = Counter[str](), Counter[str]()
    for sheet in SHEETS:
        dated, rest = plain_reading(sheet)
        for (year, point), read in dated.stack().dropna().groupby(lambda at: (at[0].year, at[1])):
            found, read = ours[year][point], read.droplevel(1).sort_index(kind="stable")
            same = np.allclose([found.maximum, found.minimum], [read.max(), read.min()], 0, 1e-6)
            days = list(pd.to_datetime(dates_of([found.maximum_day, found.minimum_day])))
            same &= days == [read.idxmax(), read.idxmin()]
            plain["agree" if same else "differ"] += 1
            if not same:
                print(f"{sheet} {point} {year}: {days}, not {read.idxmax()}, {read.idxmin()}")
        for year, end, point, value in printed(rest):
            found = ours[year].get(point)
            own = (found.maximum if end == "max" else found.minimum) if found else np.nan
            why = "agree" if abs(own - value) < 1e-6 else cause(dated[point], year, value)
            against[why] += 1
            if why != "agree":
                print(f"{sheet} {point} {year} {end}: printed {value:.3f}, ours {own:.3f}: {why}")
    print("Point-years against a plain calculation:", dict(plain))
    print("Extremes against those printed:", dict(against))


if __name__ == "__main__" and has_shared():
    main()
