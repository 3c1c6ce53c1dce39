"""A lift's sheet, of two pages at most, and the driver's slip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.pit_acceptance import PitState, under_limits
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.presentation import lift_tables as tables
from dam_gui.presentation.labels import label_of
from dam_gui.presentation.lift_facts import basis_facts, lift_facts, release_text
from dam_gui.presentation.table import Table
from dam_gui.project.lifts import LiftSummary
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing
from dam_gui.report.lift_details import lift_details, lift_map
from dam_gui.report.room import PAGE, front_height, height
from dam_gui.support.language import captioned, listed, prose, some, tr
from dam_gui.support.messages import words
from dam_gui.support.severity import Severity

_SPARE_MM = 25
"""On each page, for the report's number and the engineer's lines."""
_PAGE_TWO_MM = PAGE - _SPARE_MM + 6
"""A full page's estimate is high by about 6 mm."""
_MAP_MM, _SMALL_MAP_MM = 100, 48
_FEW_PITS = 3


@dataclass(frozen=True)
class _Shown:
    """How many of each thing page two has."""

    passes_map: int = 1
    track_mm: int = 80
    patches: int = 10
    notes: int = 12
    rollers: int = 12
    full_pit_rows: int = 1
    """With 0, two pits share a row."""
    sound_pits: int = 100
    short_pits: int = 100
    """As rows; the rest are named in a sentence."""


_CUTS = (
    *(("passes_map", 0), ("track_mm", 55), ("patches", 3), ("notes", 4), ("rollers", 6)),
    *(("full_pit_rows", 0), ("track_mm", _SMALL_MAP_MM), ("patches", 1), ("notes", 2)),
    *(("sound_pits", 0), ("short_pits", 4), ("rollers", 2), ("notes", 0), ("patches", 0)),
    *(("short_pits", 0), ("rollers", 0), ("track_mm", 0)),
)
"""What gives way first, and how far, until the page holds the rest."""


def lift_document(
    result: Assessment,
    summary: LiftSummary,
    entries: Sequence[Entry],
    blockers: Sequence[str],
    stale: bool,
    details: bool = False,
    changed: Sequence[str] | None = None,
) -> Document:
    """`blockers` are why the lift cannot be released. `details` adds the appendix. Where its data
    has changed since, `changed` are the pits that are now outside the limits."""
    title = tr("Compaction of lift {lift}", lift=result.lift)
    room = PAGE - _SPARE_MM - front_height(title)
    release = captioned(tr("Release"), release_text(result, entries, blockers))
    cover: list[Block] = [_verdict(result, stale), release, lift_facts(result)]
    if changed or (changed is not None and not stale):
        cover.insert(2, _since(changed, stale))
    basis = basis_facts(result, summary)
    if len(result.cells):
        cover, over = _with_map(result, cover, room)
        body = _page_two(result, over, [basis])
    elif height(whole := [*cover, *_findings(result, _Shown()), basis]) <= room:
        cover, body = whole, []
    elif height([*cover, basis]) <= room:
        cover, body = [*cover, basis], _page_two(result, [], [])
    else:
        body = _page_two(result, [], [basis])
    signers = tr("First check"), tr("Second check"), tr("Final check"), tr("Supervisor")
    body += lift_details(result, entries) if details else ()
    return Document(title, cover, body, signers, compact=True)


def slip_document(result: Assessment) -> Document:
    """For the roller's driver: where to go, and how many passes."""
    rows = [k for k, p in enumerate(result.patches) if p.extra or p.extra_static]
    columns = tables.patch_table(result, extents=True).take(rows).columns
    work = Listing(tr("Where to act"), Table([columns[0], *columns[4:]]))
    cover: list[Block] = [
        lift_map(result, "verdict", 76),
        work if rows else tr("Nothing needs rolling again."),
    ]
    if speed := result.specification.max_speed:
        cover.insert(0, {words("rule.max_speed"): f"{speed:g}"})
    return Document(tr("Re-roll slip for lift {lift}", lift=result.lift), cover, [])


def _verdict(result: Assessment, stale: bool) -> Callout:
    verdict, said = label_of(result.verdict), prose(tables.summary_lines(result))
    if stale:
        title = tr("Out of date: the data has changed since the verdict {verdict}", verdict=verdict)
        return Callout(title, said, Severity.WATCH)
    return Callout(tr("Verdict: {verdict}", verdict=verdict), said, result.verdict.severity)


def _since(short: Sequence[str], stale: bool) -> Callout:
    """A release reprints as it was signed, but must not hide what has been found since."""
    pits = tr("Outside the limits now: {pits}.", pits=some(short, 20)) if short else ""
    if stale:
        return Callout(pits, "", Severity.BAD)
    title = tr("Its log or pits have changed since. Check whether the release should stand.")
    return Callout(title, pits, Severity.BAD if short else Severity.WATCH)


def _with_map(
    result: Assessment, cover: list[Block], room: float
) -> tuple[list[Block], list[Block]]:
    """Page one, and what it has no room for."""
    small = lift_map(result, "verdict", _SMALL_MAP_MM)
    passes = Listing(tr("Share of the area by passes (%)."), tables.passes_table(result))
    for here, over, least in (([passes], [], 62), ([], [passes], _SMALL_MAP_MM)):
        left = int(room - height([*cover, small, *here])) + _SMALL_MAP_MM
        if (shown := lift_map(result, "verdict", max(min(left, _MAP_MM), least))).height_mm <= left:
            return [*cover, shown, *here], [*over]
    return cover, [small, passes]


def _page_two(result: Assessment, first: list[Block], last: list[Block]) -> list[Block]:
    title = tr("Rolling and test pits") if len(result.cells) else tr("Test pits")

    def page(shown: _Shown) -> list[Block]:
        rolling = _rolling(result, shown) if len(result.cells) else ()
        return [Heading(title, new_page=True), *first, *rolling, *_findings(result, shown), *last]

    shown = _Shown()
    for name, least in _CUTS:
        while (over := height(page(shown)) - _PAGE_TWO_MM) > 0 and getattr(shown, name) > least:
            step = int(over) + 1 if name == "track_mm" else int(over // 15) + 1
            shown = replace(shown, **{name: max(getattr(shown, name) - step, least)})
    return page(shown)


def _rolling(result: Assessment, shown: _Shown) -> Iterator[Block]:
    rollers = result.rollers
    fastest = np.argsort([-np.nan_to_num(r.too_fast) for r in rollers], kind="stable")
    if rows := sorted(fastest[: shown.rollers]):
        yield Listing(tr("Rollers"), tables.work_table(result).take(rows))
    if more := len(rollers) - len(rows):
        yield tr("And {count} more rollers, none with more overspeed.", count=more)
    tracked = any(len(roller.path) for roller in rollers)
    if not tracked:
        yield tables.no_track_text(result)
    layers = ["track", "passes"][not tracked :][: 1 + shown.passes_map]
    if shown.track_mm >= _SMALL_MAP_MM:
        yield from (lift_map(result, layer, shown.track_mm) for layer in layers)
    elif tracked:
        yield tr("There is no room here for the track.")


def _findings(result: Assessment, shown: _Shown) -> Iterator[Block]:
    yield from _pits(result, shown)
    if patches := result.patches[: shown.patches]:
        yield Listing(tr("Where to act"), tables.patch_table(result, len(patches)))
    if rest := result.patches[shown.patches :]:
        area = sum(patch.area for patch in rest)
        yield tr("And {count} more weak patches, of {area:.0f} m².", count=len(rest), area=area)
    notes = [*map(str, result.remarks[: shown.notes])]
    if more := len(result.remarks) - len(notes):
        notes.append(tr("And {count} more notes.", count=more))
    if notes:
        yield Bullets(notes)


def _pits(result: Assessment, shown: _Shown) -> Iterator[Block]:
    """A pit that is or was outside the limits is always named. Others go, the densest first."""
    acceptance, pits = result.acceptance, result.acceptance.pits
    if not len(pits):
        yield tr("No pit names this lift.")
        return
    short = acceptance.where(PitState.FAILED, PitState.MARGINAL, PitState.RETESTED)
    short |= under_limits(pits, result.specification, {})[1]
    order = np.lexsort([pits.density, acceptance.where(PitState.RETESTED)])
    low, sound = order[short[order]], order[~short[order]]
    if rows := sorted([*low[: shown.short_pits], *sound[: shown.sound_pits]]):
        caption = tr("The lift's pits; {count} are required.", count=acceptance.required)
        if shown.full_pit_rows or len(rows) <= _FEW_PITS:
            yield Listing(caption, tables.lift_pit_table(result).take(rows))
        else:
            yield Listing(caption, tables.paired_pit_table(result, rows))
    named: dict[PitState, list[str]] = {}
    for row in sorted(low[shown.short_pits :]):
        pit = f"{pits.names[row]} ({pits.density[row]:.3f})"
        named.setdefault(acceptance.states[row], []).append(pit)
    said = [
        tr("And {count} more ({state}): {pits}.", count=len(n), state=label_of(s), pits=listed(n))
        for s, n in named.items()
    ]
    if len(rest := pits.density[sound[shown.sound_pits :]]):
        said.append(
            tr(
                "And {count} more pits, none under its limit, of {low:.3f} to {high:.3f} g/cm³.",
                count=len(rest),
                low=rest.min(),
                high=rest.max(),
            )
        )
    if said:
        yield prose(said)
