"""The dam under construction: its stages, rates, slab casting and long-term settlement."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dam_gui.project import Database, Project, fits, records
from dam_gui.project.construction import ENTERED_STAGES, SLAB_CRITERIA
from dam_gui.project.sections import read_instruments, sections_of
from dam_gui.project.site import DAM
from dam_gui.settlement.construction.cells import Cell, monthly_rates
from dam_gui.settlement.construction.long_term import camber, long_term, usual_impoundment
from dam_gui.settlement.construction.modulus import moduli
from dam_gui.settlement.construction.question import Question
from dam_gui.settlement.construction.slab import Criteria, Rest, check_slab, rest_by_surveys
from dam_gui.settlement.construction.summary import Construction
from dam_gui.settlement.forecast.outlook import Reaching
from dam_gui.settlement.forecast.scenarios import Scenario
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import BELOW_CREST, EnteredStages, Stage, fill_periods
from dam_gui.support.clock import day_text
from dam_gui.support.errors import InputError
from dam_gui.support.geometry import Dam
from dam_gui.support.language import listed, tr
from dam_gui.workflows import forecasting, points
from dam_gui.workflows.checking import check_points

# A reservoir within so many metres of the crest is full; one further below it is on another datum.
_FULL, _DEEPEST = 20, 350


def construction_of(project: Project, asked: Question) -> Construction | None:
    """None where no settlement had been read by then."""
    plans = [forecasting.find_scenario(project, asked.plan)] if asked.plan else []
    with project.read() as db:
        dam, criteria = DAM.get(db) or Dam(), SLAB_CRITERIA.get(db) or Criteria()
        entered, whole = ENTERED_STAGES.get(db), points.load_environment(db)
        every = [c for c in _cells(db, None, whole, asked.day) if c.record.siting.settles]
    if not every:
        return None
    sections = tuple(sorted({cell.section for cell in every} - {""}))
    if asked.section not in ("", *sections):
        raise InputError(
            tr(
                "There is no section {name}. The project has: {names}.",
                name=asked.section,
                names=listed(sections),
            )
        )
    # A cell of no known section may be in this one, and so counts in each.
    cells = [cell for cell in every if not asked.section or cell.section in ("", asked.section)]
    day = asked.day or max(cell.record.readings.days[-1] // 1 for cell in every)
    still_open = [alarm for alarm in check_points(project).alarms if alarm.is_pressing]
    alarmed = {alarm.point for alarm in still_open if alarm.episode.raised < day + 1}
    cells = [replace(cell, in_alarm=cell.name in alarmed) for cell in cells]
    for plan in plans:
        whole = plan.apply(whole, day, day)
        cells = [replace(c, environment=plan.apply(c.environment, day, day)) for c in cells]
    known, crest = whole.until(day), dam.outline.crest if dam.outline else None
    fill = known.series.get("fill", Series.of())
    with project.read() as db:
        stages = points.load_stages(db, known, day)
    topped = bool(crest and fill and fill.values.max() >= crest - BELOW_CREST)
    rest = _rest(stages, fill, day if topped else min(entered.until, day) if entered else -np.inf)
    planned = whole.series.get("fill", Series.of())
    topping_out = fill_periods(planned)[-1][1] if fill_periods(planned) else day
    assumed, complete = _impoundment(whole, dam, day)
    period = asked.period or _constant_load(stages, day)
    ends = [long_term(cell, assumed, topping_out, period) for cell in cells]
    return Construction(
        day,
        asked.section,
        sections,
        dam,
        known,
        tuple(stages),
        tuple(cells),
        criteria,
        check_slab(cells, rest, criteria, day),
        period,
        asked.plan,
        float(assumed[0].levels.values[-1]) if assumed else None,
        complete,
        tuple(ends),
        camber(ends, crest) if crest and complete else None,
        tuple(moduli(cells, dam.unit_weight, min(topping_out, day))),
    )


def rates_table(project: Project, names: Sequence[str] | None, limit: float | None) -> pd.DataFrame:
    """Of the named points, or all that measure settlement, with the command line's columns."""
    with project.read() as db:
        cells = _cells(db, names, points.load_environment(db), None)
        limit = limit or (SLAB_CRITERIA.get(db) or Criteria()).rate
    rows = []
    for cell in (cell for cell in cells if names or cell.record.siting.settles):
        dates = (
            day and day_text(day) for day in vars(cell.slowing(limit) or Reaching(None)).values()
        )
        rate = monthly_rates(cell.sound, cell.record.resets)[-1].round(3)
        rows.append((cell.name, day_text(cell.sound.days[-1]), rate, *dates))
    return pd.DataFrame(rows, columns=["point", "date", "rate", "reached", "earliest", "latest"])


def set_criteria(project: Project, criteria: Criteria) -> None:
    with project.write() as db:
        SLAB_CRITERIA.put(db, "", criteria)


def set_stages(project: Project, stages: Sequence[Stage], until: float) -> None:
    """With none, they are found from the loads again."""
    with project.write() as db:
        ENTERED_STAGES.remove(db, "")
        if stages:
            ordered = tuple(sorted(stages, key=lambda stage: stage.first))
            ENTERED_STAGES.put(db, "", EnteredStages(ordered, until))


def _cells(
    db: Database, names: Sequence[str] | None, environment: Environment, day: float | None
) -> list[Cell]:
    chosen = points.chosen_points(db, names) if names else records.points(db)
    found, origins = points.load_records(db, chosen, environment), fits.ORIGINS.all(db)
    entries = read_instruments(db)
    outline, last = (DAM.get(db) or Dam()).outline, day or np.inf
    sections, cells = sections_of(entries), []
    for entry in (entry for entry in entries if entry.name in found):
        record, origin = found[entry.name], origins.get(entry.name)
        if not len(record.readings.until(last)):
            continue
        usable = (
            origin and origin.trained_until <= last and not points.is_out_of_date(record, origin)
        )
        elevation, depth, design = np.array(
            [entry.elevation, entry.fill_height, entry.design], float
        )
        if outline and np.isnan(depth):
            depth = elevation - outline.span(record.siting.offset)[0]
        cell = Cell(
            entry.name,
            record.until(last),
            record.environment,
            sections[entry.name],
            elevation,
            depth,
            design,
            points.load_series(db, entry.gauge_house).until(last) if entry.gauge_house else None,
            fits.load_fit(db, entry.name, origin) if origin and usable else None,
        )
        cells.append(cell)
    return cells


def _rest(stages: Sequence[Stage], fill: Series, vouched: float) -> Rest | None:
    """Since the last filling, to the fill's last survey or the day that is otherwise `vouched`."""
    until = fill.days.max(initial=vouched)
    building = [stage for stage in stages if stage.kind in ("filling", "pause", "rest")]
    if not building:
        return rest_by_surveys(fill)
    ends = [(s.last or until) if s.kind == "filling" else s.first for s in building]
    return Rest(max(ends), until)


def _constant_load(stages: Sequence[Stage], day: float) -> tuple[float, float] | None:
    """The latest stage, if its load is constant: an earlier one says nothing of loads since."""
    steady = stages and stages[-1].kind in ("pause", "rest", "operation")
    return (stages[-1].first, stages[-1].last or day) if steady else None


def _impoundment(whole: Environment, dam: Dam, day: float) -> tuple[list[Scenario], bool]:
    """The one to assume, if any; and whether the loads then reach the crest and a full pool."""
    fill, level = whole.series.get("fill"), whole.series.get("level")
    if not (dam.outline or fill):
        return [], False
    crest = dam.outline.crest if dam.outline else fill.values.max() if fill else np.nan
    rest = rest_by_surveys(fill or Series.of())
    built = not fill or (
        bool(fill.values.max() >= crest - BELOW_CREST)
        if dam.outline
        else bool(rest and rest.months)
    )
    now = level.values[-1] if level else dam.outline.base if dam.outline else np.nan
    if level and abs(crest - level.values.max()) <= _FULL:
        return [], built
    if not (built and _FULL < crest - now < _DEEPEST):
        return [], False
    return [usual_impoundment(now, crest, max(day, whole.last_day))], True
