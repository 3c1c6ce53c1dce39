"""Fitting a file's series to the stored ones, and asking where they do not fit."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from dam_gui.project import Database, history, records, register, series
from dam_gui.project.merging import Difference
from dam_gui.project.point_names import names_of, retired
from dam_gui.project.rows import LIVE
from dam_gui.project.series import Proposal
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.errors import InputError
from dam_gui.support.language import mark, some, tr
from dam_gui.tables.accounting import MOST_NAMES
from dam_gui.tables.dated_series import PointFacts
from dam_gui.tables.layout.roles import IGNORE
from dam_gui.tables.options import ALIKE, ALL_COLUMNS, CHANGES, JOINS, SENSES, QuestionError
from dam_gui.tables.parsing.cells import name_key, plain
from dam_gui.workflows import import_joins
from dam_gui.workflows.import_drafts import ParsedFile

_ROUNDING = 0.051
_HIGH = 20_000
"""Stored values above so many mm, with a zero date, are elevations."""
_STEPS = {
    "unit": mark("another unit"),
    "sign": mark("the opposite sign"),
    "datum": mark("another datum or zero, or another instrument"),
}


@dataclass
class Fitting:
    """`spellings` are the names that the user has said are stored points."""

    db: Database
    reading: ParsedFile
    remarks: list[str] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    builds_on: set[int] = field(default_factory=set)

    def named(self, given: list[str]) -> dict[str, str]:
        """The point that each name of the file stands for; empty for one that was removed."""
        options, moved = self.reading.options, names_of(self.db)
        stored = dict.fromkeys(records.every_point(self.db))
        said = {
            k: v for d in self.reading.drafts if d.recalled for k, v in d.recalled.points.items()
        }
        found = {n: n if n in stored else moved.current(said.get(n, n)) for n in given}
        if len(set(found.values())) < len(found):
            self.remarks.append(tr("Several of the file's names belong to one point."))
        absent = [name for name in stored if name not in set(found.values())]
        spelt = {plain(name).casefold(): name for name in absent}
        alike = {_loosely(name): name for name in absent}
        gone = self._absent(list(found.values()))
        numbered = {re.sub(r"[^\d ]", "", name_key(n)).strip(): n for n in gone}
        for name, point in found.items():
            near = alike.get(_loosely(name)) or numbered.get(
                re.sub(r"[^\d ]", "", name_key(name)).strip()
            )
            if point in stored:
                self.spellings |= {name: said[name]} if name in said else {}
            elif moved.was_removed(point) and options.changes != "replace":
                found[name] = ""
            elif same := spelt.pop(plain(name).casefold(), ""):
                found[name] = same
            elif near and not options.alike:
                raise ask_alike(self.reading.file, name, near)
            elif near and options.alike == "same":
                found[name] = self.spellings[name] = near
        self._remark_names(found)
        return found

    def _remark_names(self, found: dict[str, str]) -> None:
        gone = retired(self.db)
        lists = {
            tr("Stored under the project's names: {names}."): [
                f"{name} → {point}" for name, point in found.items() if point not in ("", name)
            ],
            tr("Left out, as they were removed from the project: {names}."): [
                name for name, point in found.items() if not point
            ],
            tr("These points are retired, and are not checked: {names}."): [
                point for point in found.values() if point in gone
            ],
            tr("Known points with no readings in this file: {names}."): [
                point for point in self._absent(list(found.values())) if point not in gone
            ],
        }
        self.remarks += [
            text.format(names=some(names, MOST_NAMES)) for text, names in lists.items() if names
        ]
        if not any(found.values()):
            text = tr("{file} holds only points that were removed.", file=self.reading.file)
            raise QuestionError(text, "changes", {"replace": CHANGES["replace"]})
        stored = set(records.points(self.db)) - set(found.values())
        for layout in (table.layout for table in self.reading.tables):
            for column in layout.having(IGNORE):
                if column.title in stored and not (column.chosen or column.blank):
                    cause = tr("the project has this point, but its column cannot be read.")
                    layout.doubt(cause, column, "value", IGNORE)
                    raise layout.doubts.pop()

    def _absent(self, present: list[str]) -> list[str]:
        """The points that last came in one file with these, and are not among them now."""
        moved, by_action = names_of(self.db), dict[int, list[str]]()
        query = f"SELECT name, action FROM series_blocks WHERE kind = ? AND {LIVE} ORDER BY id"
        for name, action in self.db.execute(query, (self.reading.kind,)):
            by_action.setdefault(action, []).append(moved.shown(name, action))
        here = set(present)
        last = next((own for own in reversed(by_action.values()) if here & set(own)), [])
        return [name for name in last if name and name not in here]

    def continued(
        self, point: PointFacts, old: register.Instrument, frame: pd.DataFrame
    ) -> tuple[int, float, int]:
        """The factor and addend that give the stored terms, and the register's sign.

        A sense describes its file alone, unless that file is the stored record again.
        """
        stamps, values = series.raw(self.db, "readings", old.name)
        wanted = {"": old.sign, "down": 1}.get(point.sense, -1)
        if not len(stamps):
            return 1, 0.0, wanted
        if old.zero_date and point.sense != "elevation" and abs(values[-1]) > _HIGH:
            given = frame["value"][frame["point"] == old.name].to_numpy()
            if np.abs(given).max() < abs(values[-1]) / 10 and not _in_metres(given, values):
                text = tr(
                    "{file} gives the movement of {point}, but the project has its elevations. "
                    "Import the elevations, or give the point another name."
                )
                raise InputError(text.format(file=self.reading.file, point=old.name))
        if wanted == old.sign and not point.summed:
            return 1, 0.0, old.sign
        own = frame[frame["point"] == old.name]
        times, given = own["date"].to_numpy().view(np.int64), own["value"].to_numpy()
        _, there, here = np.intersect1d(stamps, times, return_indices=True)
        factor, base = wanted * old.sign, 0.0
        if factor < 0 and values[there].any() and np.allclose(values[there], given[here]):
            recalled = any(d.recalled and d.recalled.options.sense for d in self.reading.drafts)
            factor, wanted = 1, wanted if self.reading.options.sense and not recalled else old.sign
        else:
            wanted = old.sign
        if point.summed:
            base = self._base(old.name, times, factor * given)
        return factor, base, wanted

    def _base(self, name: str, times: Ints, sums: Floats) -> float:
        """The stored total to which a file's summed increments are added."""
        stamps, values, sources = series.latest(*series.versions(self.db, "readings", name))
        _, there, here = np.intersect1d(stamps, times, return_indices=True)

        def is_stored(base: float) -> bool:
            return len(here) == len(times) and np.allclose(values[there], base + sums[here])

        before = int(np.searchsorted(stamps, times[0]))
        # A first row of zero on the day of the last survey only says where the file starts from.
        starts = sums[0] == 0 and len(here) > 0 and here[0] == 0
        if starts and (before == len(stamps) - 1 or is_stored(values[before])):
            before += 1
        base = float(values[before - 1]) if before else 0.0
        if stamps[-1] > times[-1] and not is_stored(base):
            text = tr(
                "{file} gives increments of {point} from before its last stored reading, so the "
                "later totals would be wrong. Undo the later imports, and import the surveys in "
                "order."
            )
            raise QuestionError(text.format(file=self.reading.file, point=name))
        waits = np.r_[np.diff(stamps[:before][-12:]), np.diff(times[:12])]
        if before and len(waits) > 1 and not (self.reading.options.join or len(here)):
            usual = np.median(waits)
            if times[0] - stamps[before - 1] > min(2.5 * usual, max(1.7 * usual, 1.3 * max(waits))):
                text = tr(
                    "{file} gives increments of {point} after a longer wait than usual. If a "
                    "survey is missing, import it first, or the totals will be wrong."
                )
                raise QuestionError(text.format(file=self.reading.file, point=name), "join", JOINS)
        self.builds_on.update(sources[:before][-1:].tolist())
        return base

    def check(self, kind: str, difference: Difference) -> dict[str, list[Proposal]]:
        """Asks about what does not fit. Returns the decisions that end offsets, by name."""
        options, ended, differing, shared = self.reading.options, {}, 0, difference.identical
        actions = history.actions(self.db)
        beside = [action.id for action in actions if action.kind != kind == self.reading.kind]
        for name, stamps, values, _ in difference.series:
            old_stamps, old, sources = series.latest(*series.versions(self.db, kind, name))
            if not len(old):
                continue
            decisions = series.decisions(self.db, kind, name)
            if answers := import_joins.ended_offsets(decisions, old_stamps, old, stamps, values):
                ended[name] = answers
                text = tr(
                    "The file has put an offset of {point} right, so it is no longer subtracted."
                )
                self.remarks.append(text.format(point=name))
                continue
            _, there, here = np.intersect1d(old_stamps, stamps, True, return_indices=True)
            moved = (np.abs(old[there] - values[here]) > _ROUNDING) & ~np.isin(
                sources[there], beside
            )
            differing, shared = differing + int(moved.sum()), shared + len(there)
            overlaps = len(there) or any(name == held for held, _ in difference.held_series)
            if not (
                overlaps or options.join or kind == "weather" or name in ("rain", "temperature")
            ):
                sound = np.isin(old_stamps, series.cleaned(self.db, kind, name)[0])
                if sound.any():
                    is_load = kind != "readings"
                    step = import_joins.step_at_join(
                        old_stamps[sound], old[sound], stamps, values, is_load
                    )
                    if step and not (kind == "fill" and step.cause == "unit" and step.stored < 3):
                        raise self._ask_join(kind, name, step)
        if differing >= 3 and differing >= 0.8 * shared and not options.changes:
            cause = tr(
                "{file} gives other values for {count:,} readings that are already stored, as if "
                "its dates had not been changed, or it were of other instruments. For example:",
                file=self.reading.file,
                count=differing,
            )
            raise ask_changes(cause, difference.changes[0])
        return ended

    def _ask_join(self, kind: str, name: str, step: import_joins.Step) -> QuestionError:
        cause = tr(
            "{file}: {point} steps from {stored:.8g} in the project to {given:.8g} in the file, as "
            "if with {cause}.",
            file=self.reading.file,
            point=name,
            stored=step.stored,
            given=step.given,
            cause=tr(_STEPS[step.cause]),
        )
        layout, others = self.reading.tables[0].layout, {}
        columns = layout.having(name if kind == "environment" else "value")
        if step.unit and columns and not columns[0].unit:
            key = columns[0].reference if kind == "environment" else ALL_COLUMNS
            others["units"] = {f"{key}={step.unit}": step.unit}
        if step.cause == "sign" and kind == "readings":
            said = next((p.sense for t in self.reading.tables for p in t.points if p.sense), "")
            was_up = said == "up" or (not said and register.instrument(self.db, name).sign < 0)
            others["sense"] = {(sense := "down" if was_up else "up"): SENSES[sense]}
        return QuestionError(cause, "join", JOINS, others=others)


def ask_alike(file: str, name: str, known: str) -> QuestionError:
    text = tr(
        "{file} names {name}, and the project has {known}.", file=file, name=name, known=known
    )
    return QuestionError(text, "alike", ALIKE)


def ask_changes(cause: str, example: object) -> QuestionError:
    shown = tr("Changed {row} {column}: {old} to {new}", **vars(example))
    return QuestionError(f"{cause} {shown}.", "changes", CHANGES)


def check_alike(file: str, point: PointFacts, old: register.Instrument) -> None:
    if "mm" in (point.unit, old.unit) and point.unit not in ("mm", old.unit):
        raise InputError(
            tr(
                "{file} gives {point} in {unit}, but the project has it in {stored}.",
                file=file,
                point=old.name,
                unit=point.unit,
                stored=old.unit,
            )
        )
    if point.sense == "elevation" and old.zero_date is None:
        raise InputError(
            tr(
                "{file} gives {point} as elevations, but the project has its settlement. Undo the "
                "earlier import, or give the point another name.",
                file=file,
                point=old.name,
            )
        )


def _in_metres(given: Floats, stored: Floats) -> bool:
    """Elevations that lack only their unit, which the check of the join asks for."""
    return bool(np.isclose(given[0] * 1000, stored[-1], rtol=0.01))


def _loosely(name: str) -> str:
    bare = re.sub(r"\(.*?\)|(累计)?(沉降|位移|高程)量?$|(?i:settlement)$", "", plain(name)) or name
    return name_key(re.sub(r"(?<=\d)[oO]|(?<=[\W_])[oO](?=\d)", "0", bare))
