"""From a sheet's filtered columns to curves of the share passing, whichever share it gives."""

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.language import tr
from dam_gui.tables.assembly import groups_of, split_by
from dam_gui.tables.kinds.sieves import share_of
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.measures import values_of
from dam_gui.tables.options import REPEATS, SHARES, QuestionError
from dam_gui.tables.parsing.sieve_sizes import ends_of
from dam_gui.tables.row_filter import RowFilter

_SCATTER = 5
"""%: sieving and sedimentation disagree by so much where they meet."""
_ROUNDING = 1.5


def curve_table(data: RowFilter) -> pd.DataFrame:
    """One curve a sample, in long form."""
    groups, labels = groups_of(data)
    sizes, tops = _sizes(data, data.layout.having("size_mm")[0])
    parts = []
    for column in data.layout.having("passing_pct"):
        values = values_of(data, column)
        for label, rows in split_by(np.flatnonzero(~np.isnan(values)), groups, labels):
            whose = f"{label} {column.name}".strip()
            rows = _once_each(data, column, rows, sizes, values)
            order = rows[np.argsort(-sizes[rows])]
            passing = np.full(len(sizes), np.nan)
            passing[order] = _passing(data, column, order, sizes, values, any(tops[order]))
            rows = rows[sizes[rows] > 0]
            curve = np.column_stack([sizes[rows], passing[rows]])
            if top := tops[order[0]]:
                curve = np.vstack([[top, 100], curve])
            frame = pd.DataFrame({"sample": whose, "size_mm": curve[:, 0]})
            parts.append(frame.assign(passing_pct=curve[:, 1]))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def _sizes(data: RowFilter, column: SheetColumn) -> tuple[Floats, Floats]:
    """Each row's sieve, with 0 for the pan, and the upper end of those that are ranges."""
    rows = np.arange(len(data.kept))
    last = rows[~np.isnan(data.parsed.numbers[column.index])].max(initial=len(rows))
    # Cu, Cc and D50 follow the sieves.
    words = [r for r, text in data.parsed.odd[column.index].items() if text[0].isalpha()]
    data.drop("no_sieve", np.isin(rows, words) & ((rows > last) | data.layout.sheet.transposed))
    sizes, tops = values_of(data, column).round(6), np.zeros(len(rows))
    data.drop("incomplete", np.isnan(sizes))
    for row in rows[data.kept].tolist() if column.spelling else ():
        text = data.cell(row, column.index)
        if (ends := ends_of(text)) and ends[0][0]:
            tops[row] = sizes[row] * ends[1][0] / ends[0][0]
        near = sizes[[other for other in (row - 1, row + 1) if 0 <= other < len(rows)]]
        if text.startswith(("<", "≤", "＜", "小于")) and sizes[row] in near:
            sizes[row] = 0
    return sizes, tops


def _once_each(
    data: RowFilter, column: SheetColumn, rows: Ints, sizes: Floats, values: Floats
) -> Ints:
    given = pd.DataFrame({"size": sizes[rows], "value": values[rows]})
    again = given.duplicated("size", keep="last").to_numpy()
    exact = given.duplicated(keep="last").to_numpy()
    if len(differing := rows[again & ~exact]) and not data.layout.options.repeats:
        cause = tr(
            "the sieve of {size:g} mm comes again with another value. If these are several "
            "samples, say which column names them.",
            size=sizes[differing[0]],
        )
        raise data.layout.question(
            cause, int(differing[0]), column, "repeats", {"last": REPEATS["last"]}
        )
    data.note("repeat", rows[exact], column)
    data.note("conflict", differing, column)
    return rows[~again]


def _passing(
    data: RowFilter, column: SheetColumn, rows: Ints, sizes: Floats, values: Floats, ranged: bool
) -> Floats:
    """`rows` run from the coarsest sieve to the finest."""
    layout, given = data.layout, values[rows]
    answer, weighed = layout.options.shares, column.form == "mass"
    headed = share_of(layout, column)
    share = answer or ("separate" if ranged and headed in ("", "either") else headed)

    def ask(cause: str, *shares: str) -> QuestionError:
        return layout.question(
            cause, int(rows[0]), column, "shares", {s: SHARES[s] for s in shares}
        )

    if share == "either" and (np.diff(given) < 0).any():
        share = "separate"
    elif share == "either" and not weighed and given.sum() > 100 + _ROUNDING:
        share = "retained"
    if weighed and (sizes[rows[-1]] > 0 or share in ("", "passing") or not given.any()):
        cause = tr(
            "these are masses, and the sample's whole mass is not among them. Give percentages, "
            "or the masses retained with a last row for the pan, of size 0."
        )
        raise ask(cause)
    if share == "either":
        cause = tr("these may be what each sieve alone retained, or the running total of that.")
        raise ask(cause, "retained", "separate")
    if not share and len(given) > 3 and given.max() < 60 and abs(given.sum() - 100) < _ROUNDING:
        cause = tr("these add up to 100 %, as what each sieve alone retains does.")
        raise ask(cause, "separate", "passing")
    passing = given
    if share in ("retained", "separate"):
        left = np.cumsum(given) if share == "separate" else given
        passing = (100 - left * (100 / left[-1] if weighed else 1)).round(4)
        data.remarks.append(tr("What the sieves retained was turned into the share passing."))
    rises = passing - np.minimum.accumulate(passing)
    if answer != "passing" and (rises.max() > _SCATTER or passing.min() < -_ROUNDING):
        cause = tr(
            "read so, less would pass a coarser sieve than a finer one, or less than nothing "
            "would pass. Look for a slip, or say what the values are. If the sizes are sieve "
            "numbers, head them “Sieve No.”."
        )
        raise ask(cause, *(name for name in SHARES if name != share or name == "passing"))
    return passing if passing is given else np.maximum(passing, 0)
