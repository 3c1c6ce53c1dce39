"""From a sheet's filtered columns to dated series: readings, with the loads beside them."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.language import listed, tr
from dam_gui.tables import plausibility
from dam_gui.tables.assembly import groups_of, split_by
from dam_gui.tables.kinds.readings import DERIVED, VALUE_NAMES
from dam_gui.tables.layout import forms
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.layout.headers import entry_of
from dam_gui.tables.measures import sample_of, values_of
from dam_gui.tables.options import AMOUNTS, REPEATS, SENSES
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import key_of, text_of
from dam_gui.tables.parsing.dates import NONE
from dam_gui.tables.parsing.statements import is_upstream_positive, names_side, stated_sense
from dam_gui.tables.row_filter import RowFilter
from dam_gui.tables.stated_units import take_stated_units

Earlier = Callable[[str, str], Floats]
"""The last stored values of a kind and a name."""
_Parts = dict[str, list[tuple[Ints, Floats]]]
_WATER = ".*(水|water|level|piezo|head|well|depth|stage|深).*"


@dataclass(frozen=True)
class PointFacts:
    """What a sheet says of an instrument. `fields` are the register's, with lengths in metres."""

    name: str
    unit: str
    sense: str
    fields: dict[str, object]
    headings: tuple[str, ...] = ()
    """Its column's and then its sheet's, which may say what it measures."""
    summed: bool = False
    """The values are sums of the sheet's increments, from its first row on."""


@dataclass
class DatedSeries:
    """`frames` are long (point or quantity, date, value), by the kind that they are stored as."""

    frames: dict[str, pd.DataFrame] = field(default_factory=dict)
    points: list[PointFacts] = field(default_factory=list)


def series_of(data: RowFilter, clocks: dict[SheetColumn, Ints], earlier: Earlier) -> DatedSeries:
    return _Assembler(data, clocks, earlier).run()


class _Assembler:
    def __init__(self, data: RowFilter, clocks: dict[SheetColumn, Ints], earlier: Earlier) -> None:
        self.data, self.layout, self.clocks, self.earlier = data, data.layout, clocks, earlier
        self.groups, self.labels = groups_of(data)
        self.parts: dict[str, _Parts] = defaultdict(lambda: defaultdict(list))
        self.points: list[PointFacts] = []
        self.notes = data.notes()

    def run(self) -> DatedSeries:
        kind = self.layout.kind
        own = [column for column in self.data.measured if kind.roles[column.role].stored]
        if quantity := self._one_quantity():
            for column in own:
                column.keys, column.form = [key_of(quantity)], forms.form_of(quantity)
                column.unit = column.unit or units.split(quantity)[1]
        take_stated_units(self.data)
        for column in own:
            self._take(column)
            del self.data.parsed.numbers[column.index]  # its memory serves the next column
        for column in self.data.measured:
            if column not in own:
                self._take_load(column)
        if any(point.unit == "mm" and not point.sense for point in self.points):
            self.data.assumed.append(
                tr("Readings are totals, and keep the file's sign: settlement counts as positive.")
                if not any(point.summed for point in self.points)
                else tr("Readings keep the file's sign: settlement counts as positive.")
            )
        frames = {name: _long(self.parts[name]) for name in (kind.name, *self.parts)}
        return DatedSeries(frames, self.points)

    def _take(self, column: SheetColumn) -> None:
        kind = self.layout.kind
        form = self._form(column) if kind.instruments else ""
        if kind.name == "fill" and self.layout.options.amounts == "increments":
            cause = tr("increments of fill are not added up. Import the total height or elevation.")
            raise self.layout.question(cause, 0, column, "", {})
        if form == "elevation" and not (column.unit or self.data.parsed.units.get(column.index)):
            column.unit = "m"
            self.data.assumed.append(tr("Elevations with no unit were taken as metres."))

        def stored(group: int) -> Floats:
            return self.earlier(
                kind.name, self._name(column, "".join(self.labels[group : group + 1]))
            )

        values = values_of(self.data, column, self.groups, stored)
        stamps, rows = self._dated(column, values)
        for label, own in split_by(rows, self.groups, self.labels):
            name = self._name(column, label)
            unit = self._own_unit(column, own, values) if kind.instruments else ""
            times, numbers = self._once_each(column, own, stamps, values)
            if kind.instruments:
                if form != "elevation" and unit == "mm":
                    self._check_heights(column, own)
                numbers = np.cumsum(numbers).round(9) if form == "increment" else numbers
                self.points.append(self._point(column, name, unit, form, int(own[0])))
            elif column.role == "rain":
                times, numbers = self._rain(column, own, times, numbers)
            self.parts[kind.name][name].append((times, numbers))

    def _take_load(self, column: SheetColumn) -> None:
        """A level or a fill beside the readings. A fill is a point's own where it can be told."""
        values = values_of(
            self.data, column, None, lambda _: self.earlier("environment", column.role)
        )
        stamps, rows = self._dated(column, values)
        points = self.layout.having("value")
        differs = self.groups is not None and (
            pd.Series(values[rows]).groupby(stamps[rows]).nunique().gt(1).mean() > 0.2
        )
        thickness = column.fits(".*(height|thickness|高度|厚度)") and len(points) == 1
        several = len(self.layout.having("fill")) > 1
        if column.role == "fill" and (differs or thickness or several):
            nearest = min(points, key=lambda other: abs(other.index + 0.5 - column.index))
            said = column.stated_name or "".join(column.labels[:-1]) or column.title
            named = [other for other in points if several and other.name and other.name in said]
            owner = max(named, key=lambda other: len(other.name), default=nearest)
            for label, own in split_by(rows, self.groups, self.labels):
                series = self._once_each(column, own, stamps, values, ask=False)
                self.parts["fill"][self._name(owner, label)].append(series)
        elif differs:
            column.leave("load")
        elif len(rows):
            series = self._once_each(column, rows, stamps, values, ask=False)
            series = self._rain(column, rows, *series) if column.role == "rain" else series
            self.parts["environment"][column.role].append(series)

    def _name(self, column: SheetColumn, label: str) -> str:
        if column.role != self.layout.kind.value_role:
            return column.role
        return f"{label} {column.name}".strip() or self.layout.owner

    def _dated(self, column: SheetColumn, values: Floats) -> tuple[Ints, Ints]:
        """The column's own dates, and its rows that have both a date and a value."""
        # Tables side by side have their dates all before their values, or all after.
        side = -1 if max(c.index for c in self.clocks) > self.data.measured[-1].index else 1
        clock = min(
            self.clocks,
            key=lambda c: (side * (column.index - c.index) < 0, abs(column.index - c.index)),
        )
        stamps, valued = self.clocks[clock], ~np.isnan(values)
        valued[self.data.skipped.get(clock.index, [])] = False
        undated = stamps == NONE
        self.data.note("note", np.flatnonzero(valued & undated), column)
        return stamps, np.flatnonzero(valued & ~undated)

    def _one_quantity(self) -> str:
        """Where each date has several rows (elevation, change, total), keeps those of the best."""
        if self.groups is None or not 1 < len(self.labels) < 10:
            return ""
        keys, labels = [key_of(label) for label in self.labels], list(self.labels)
        if sorted(keys) in (["x", "y", "z"], ["h", "x", "y"], ["e", "h", "n"], ["e", "n", "z"]):
            numbers = np.concatenate(
                [self.data.parsed.numbers[c.index] for c in self.data.measured]
            )
            if np.abs(sample_of(numbers)).max(initial=0) > 1000:
                labels = ["elevation" if key in "zh" else "easting" for key in keys]
        names = (*VALUE_NAMES, forms.FORMS["increment"], f"{DERIVED}|{forms.FORMS['rate']}")
        ranks = [
            next((n for n, name in enumerate(names) if re.fullmatch(name, key_of(label))), -1)
            for label in labels
        ]
        best = min(ranks)
        if best in (-1, len(names) - 1) or ranks.count(best) > 1:
            return ""
        self.data.drop("derived", self.groups != ranks.index(best))
        self.groups, self.labels = None, []
        return labels[ranks.index(best)]

    def _form(self, column: SheetColumn) -> str:
        options = self.layout.options
        if options.sense == "elevation" or (column.form == "elevation" and not options.sense):
            return "elevation"
        if options.amounts:
            return "increment" if options.amounts == "increments" else "total"
        noted = "本[次期]沉降|增量|increment|since (the )?(last|previous)"
        hinted = any(re.search(noted, text.lower()) and "累计" not in text for text in self.notes)
        alone = not any(other.form == "increment" for other in self.layout.columns)
        if column.form == "unclear" or (hinted and alone and column.form in ("", "plain")):
            cause = tr(
                "these may be running totals, or each the movement since the reading before."
            )
            raise self.layout.question(cause, 0, column, "amounts", AMOUNTS)
        if column.form == "increment":
            self.data.remarks.append(tr("The increments were added up to running totals."))
        return "total" if column.form == "elevation" else column.form

    def _check_heights(self, column: SheetColumn, rows: Ints) -> None:
        numbers = self.data.parsed.numbers[column.index][rows[:500]]
        water = column.fits(_WATER) or re.search("水位|level|piezo", " ".join(self.notes).lower())
        if not (self.layout.options.sense or water) and plausibility.are_elevations(
            numbers, column.unit
        ):
            cause = tr("values such as {value:.10g} look like elevations.", value=numbers[0])
            choices = {name: SENSES[name] for name in ("elevation", "down")}
            raise self.layout.question(cause, int(rows[0]), column, "sense", choices)

    def _rain(
        self, column: SheetColumn, rows: Ints, times: Ints, rain: Floats
    ) -> tuple[Ints, Floats]:
        amounts, rising = self.layout.options.amounts, plausibility.are_totals(rain)
        headed = column.fits(".*(累[计积]|cum|todate|ytd).*")
        if self.layout.kind.instruments and not column.chosen:
            amounts = ""  # that answer is about the readings
        if (
            not amounts
            and rising
            and not headed
            and (np.diff(rain) > 0).sum() >= 6 + 15 * (np.diff(rain) < 0).sum()
        ):
            cause = tr("this rain hardly ever falls back, as if it were a running total.")
            if not self.layout.kind.instruments:
                raise self.layout.question(cause, 0, column, "amounts", AMOUNTS)
            column.leave("load")
            return times[:0], rain[:0]
        steady = (
            headed and not column.fits(".*(日|24|daily|hour|时).*") and (np.diff(rain) >= 0).all()
        )
        if amounts == "increments" or not (amounts or steady or (headed and rising)):
            return times, rain
        self.data.remarks.append(tr("The running total of rain was turned into amounts."))
        # Where the total falls, the gauge has been emptied.
        steps = np.diff(rain, prepend=0)
        rain, first = np.where(steps < 0, rain, steps).round(9), int(rain[0] > 0)
        self.data.note("first_total", rows[:first], column)
        return times[first:], rain[first:]

    def _own_unit(self, column: SheetColumn, rows: Ints, values: Floats) -> str:
        """Converts these rows by a column of units, and gives the unit that they are then in."""
        parsed, measure = self.data.parsed, self.layout.measure(column)
        for given in self.layout.having("unit"):
            labels, codes = list(parsed.labels[given.index]), parsed.text[given.index]
            used = {
                c: units.known(labels[c]) or labels[c] for c in np.unique(codes[rows]) if c >= 0
            }
            scales = {code: units.conversion(unit, "mm") for code, unit in used.items()}
            if column.unit or not used:
                if set(used.values()) - {column.unit} and len(self.layout.having("value")) == 1:
                    self._refuse_units(given, rows, [column.unit, *used.values()])
            elif None in scales.values():
                if len(set(used.values())) > 1:
                    self._refuse_units(given, rows, list(used.values()))
                return str(next(iter(used.values())))
            else:
                for code, scale in scales.items():
                    some = rows[codes[rows] == code] if len(used) > 1 else rows
                    values[some] = np.round(values[some] * (scale or (1,))[0], 9)
        return measure

    def _refuse_units(self, given: SheetColumn, rows: Ints, said: list[str]) -> None:
        cause = tr("one instrument is given in {units}.", units=listed(dict.fromkeys(said)))
        choices = {f"{given.reference}=ignore": self.layout.kind.choices["ignore"]}
        raise self.layout.question(cause, int(rows[0]), given, "roles", choices)

    def _once_each(
        self, column: SheetColumn, rows: Ints, stamps: Ints, values: Floats, ask: bool = True
    ) -> tuple[Ints, Floats]:
        """One value for each time, in order."""
        data, repeats = self.data, self.layout.options.repeats
        if len(rows) < len(stamps):
            stamps, values = stamps[rows], values[rows]
        if (stamps[1:] > stamps[:-1]).all():
            return stamps, values
        order = np.argsort(stamps, kind="stable")
        rows, stamps, values = rows[order], stamps[order], values[order]
        last = np.append(stamps[1:] != stamps[:-1], True)
        run = np.cumsum(last) - last
        gaps = np.abs(values - values[last][run])
        differs, scatter = gaps > 0, 0.0
        if last.sum() >= 100 and differs.sum() < len(rows) / 20:
            # In a long record, a rare second value within its usual step says nothing new.
            scatter = float(np.quantile(np.abs(np.diff(values[last])), 0.9))
        if ask and not repeats and (gaps > scatter).any():
            at = int(np.argmax(gaps > scatter))
            cause = tr(
                "{value:.10g} is given for the same time as {other:.10g} in row {row}. Times with "
                "two values: {count}. If a column of names or times was not recognised, say which.",
                value=values[at],
                other=values[last][run[at]],
                row=int(rows[last][run[at]]) + self.layout.first_row + 1,
                count=len(set(run[differs])),
            )
            raise self.layout.question(cause, int(rows[at]), column, "repeats", REPEATS)
        if ask or self.groups is None:
            data.note("repeat", rows[~last & ~differs], column)
        if repeats == "mean":
            data.note("averaged", rows[differs], column)
            return stamps[last], np.bincount(run, values) / np.bincount(run)
        example = f"{values[differs][0]:g}" if differs.any() else ""
        data.note("conflict", rows[differs], column, example)
        return stamps[last], values[last]

    def _point(self, column: SheetColumn, name: str, unit: str, form: str, row: int) -> PointFacts:
        layout, parsed = self.layout, self.data.parsed
        alone = len(layout.having("value")) == 1 and not layout.having("point")
        facts = (layout.notes if alone else {}) | column.facts
        for given in layout.having("place"):
            texts = [*parsed.labels[given.index], ""]
            facts |= dict.fromkeys(given.facts, texts[parsed.text[given.index][row]])
        sense = "elevation" if form == "elevation" else layout.options.sense
        if not (sense or column.fits(".*(水平|horizontal).*")):
            sense = stated_sense([*column.parts, *self.notes])
            if sense == "up":
                self.data.remarks.append(
                    tr("The file says that up is positive; its sign is reversed.")
                )
        headings = column.title, " ".join([*layout.preamble[:3], layout.sheet.name])
        sense = sense if unit == "mm" else ""
        entry = entry_of(facts)
        if isinstance(offset := entry.get("offset"), float):
            labels = map(text_of, layout.sheet.cells[layout.header_rows, :20].ravel())
            sided = names_side(facts.get("offset") or facts.get("chainage", ""))
            if not sided and is_upstream_positive([*labels, *self.notes]):
                entry["offset"] = 0.0 - offset
        return PointFacts(name, unit, sense, entry, headings, form == "increment")


def _long(parts: _Parts) -> pd.DataFrame:
    sizes = [sum(len(stamps) for stamps, _ in found) for found in parts.values()]
    pairs = [(np.empty(0, np.int64), np.empty(0)), *(p for found in parts.values() for p in found)]
    codes = np.arange(len(parts)).astype(np.min_scalar_type(-len(parts) - 2))
    return pd.DataFrame(
        {
            "point": pd.Categorical.from_codes(np.repeat(codes, sizes), pd.Index(list(parts))),
            "date": np.concatenate([stamps for stamps, _ in pairs]).view("datetime64[us]"),
            "value": np.concatenate([values for _, values in pairs]),
        },
        copy=False,
    )
