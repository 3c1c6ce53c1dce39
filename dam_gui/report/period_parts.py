"""What the monthly and yearly reports share."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

import numpy as np

from dam_gui.presentation import period_tables as tables
from dam_gui.presentation.exploring import Held, Monitored, groups
from dam_gui.presentation.period_summary import PeriodSummary
from dam_gui.presentation.plots.explorer import draw_view
from dam_gui.presentation.plots.profiles import profile_lines
from dam_gui.project.register import Instrument
from dam_gui.project.views import View
from dam_gui.report.document import Block, Heading, Listing, Picture
from dam_gui.settlement.periods.characteristics import within
from dam_gui.support.clock import Period
from dam_gui.support.language import captioned, clauses, listed, some, tr

_CURVES, _MOST_PROFILES, _MOST_AMENDMENTS = 8, 24, 40

_ALONG: tuple[Literal["offset", "elevation", "chainage"], ...] = ("offset", "elevation", "chainage")


class RecordPlots:
    """The explorer's figures, chosen for a report."""

    def __init__(self, holdings: Monitored) -> None:
        self._holdings = holdings
        self.sections = {name: point.section for name, point in holdings.points.items()}
        order = (name for group in groups(holdings) for name in group.points)
        self._places = {name: place for place, name in enumerate(order)}

    def in_order(self, names: Sequence[str]) -> list[str]:
        """By section, along the dam."""
        return sorted(names, key=self._places.__getitem__)

    def picture(self, caption: str, view: View, height_mm: int = 72) -> Picture:
        return Picture(caption, partial(draw_view, self._holdings, view), height_mm)

    def against_time(self, summary: PeriodSummary, since: float) -> Iterator[Block]:
        """Small sections share a plot. A doubtful channel, which could flatten them, is apart."""
        shown = Period(since, summary.period.last)
        series = summary.environment.series
        loads = tuple(
            n for n in ("level", "fill", "rain") if n in series and within(series[n], shown)
        )
        for title, names in summary.kinds.items():
            read = [n for n in self.in_order(names) if within(summary.records[n].readings, shown)]
            for doubtful in (False, True):
                for chunk in self._packed([n for n in read if (n in summary.doubts) == doubtful]):
                    sections = listed(dict.fromkeys(filter(None, map(self.sections.get, chunk))))
                    parts = (
                        title,
                        sections and tr("Section {name}", name=sections),
                        tr("to be checked") * doubtful,
                    )
                    view = View("time", tuple(chunk), loads, since, shown.last)
                    yield self.picture(clauses(filter(None, parts)), view, 56 + 10 * len(loads))

    def distributions(self, summary: PeriodSummary) -> Iterator[Block]:
        period, lines = summary.period, []
        for title, names in summary.kinds.items():
            entries = [
                summary.entries[n] for n in names if within(summary.records[n].readings, period)
            ]
            for along in _ALONG:
                lines += [(title, along, line) for line in self._lines(entries, along)]
        if lines:
            yield Heading(tr("Distributions"), section="distributions")
        for title, along, line in lines[:_MOST_PROFILES]:
            view = View("profile", line, (), period.first, period.last, along)
            yield self.picture(captioned(title, some(line, 6)), view, 54)
        if rest := lines[_MOST_PROFILES:]:
            yield tr(
                "Further lines, not drawn: {count}. A saved view adds any of them.", count=len(rest)
            )

    def _packed(self, names: Sequence[str]) -> list[list[str]]:
        sections: dict[str, list[str]] = {}
        for name in names:
            sections.setdefault(self.sections[name], []).append(name)
        chunks: list[list[str]] = []
        for part in (part for own in sections.values() for part in evenly(own, _CURVES + 4)):
            if chunks and len(chunks[-1]) + len(part) <= _CURVES:
                chunks[-1] += part
            else:
                chunks.append(part)
        return chunks

    def _lines(self, entries: Sequence[Instrument], along: str) -> list[tuple[str, ...]]:
        """Of like instruments, which a site tells by their type and the letters of their names."""
        families: dict[tuple[str, str], list[Held]] = {}
        for entry in entries:
            family = entry.type, "".join(filter(str.isalpha, entry.name))
            families.setdefault(family, []).append(self._holdings.points[entry.name])
        lines = (line for own in families.values() for _, line in profile_lines(own, along))
        return [
            tuple(point.entry.name for point in line)
            for line in lines
            if len({getattr(point.entry, along) for point in line})
            >= (2 if along == "offset" else 3)
        ]


def evenly(names: Sequence[str], most: int) -> list[list[str]]:
    """In the fewest parts of at most so many, all of about one size."""
    places = np.array_split(np.arange(len(names)), -(-len(names) // most)) if names else []
    return [[names[place] for place in part.tolist()] for part in places]


def trained_by(versions: Sequence[str]) -> dict[str, str]:
    return {tr("Models trained by version"): listed(sorted(set(versions)))} if versions else {}


def loads(summary: PeriodSummary) -> Iterator[Block]:
    table = tables.loads_table(summary.environment, summary.period)
    yield Heading(tr("Loads and fill"), section="loads")
    yield (
        Listing(tr("The loads in the period"), table)
        if len(table)
        else tr("No load was recorded in the period.")
    )


def amendments(summary: PeriodSummary) -> Iterator[Block]:
    yield Heading(tr("Corrections and queries"), section="corrections")
    for caption, found, none in (
        (tr("Corrections made"), summary.corrections, tr("No reading was corrected.")),
        (
            tr("Queries still open, the newest first"),
            summary.queries,
            tr("No query on the readings is open."),
        ),
    ):
        # Said in the caption: a closing sentence would take the whole table to its page.
        rest = len(found[_MOST_AMENDMENTS:])
        more = tr("the Data page lists {count:,} more", count=rest)
        said = clauses([caption, more]) if rest else caption
        yield Listing(said, tables.amendments_table(found[:_MOST_AMENDMENTS])) if found else none
