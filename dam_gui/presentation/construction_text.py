"""What the construction figures mean, in plain words: for the window and the report alike."""

from dam_gui.presentation.table import Status
from dam_gui.settlement.construction.cells import LONGEST_GAP
from dam_gui.settlement.construction.slab import CellCheck, Finding
from dam_gui.settlement.construction.summary import Construction
from dam_gui.settlement.forecast.outlook import FURTHEST_YEARS, Reaching
from dam_gui.support.clock import day_text, days_of, now
from dam_gui.support.language import captioned, mark, some, tr
from dam_gui.support.severity import Severity

STAGE_LABELS = {
    "filling": mark("Filling"),
    "pause": mark("Pause"),
    "rest": mark("Rest after the last fill"),
    "impoundment": mark("First impoundment"),
    "operation": mark("Operation"),
}
_FINDINGS = {
    Finding.MET: mark("Met"),
    Finding.LEFT_OUT: mark("Left out by the engineer"),
    Finding.TOO_FAST: mark("Not met: too fast"),
    Finding.UNCONFIRMED: mark("Not met: too fast over two months"),
    Finding.TOO_SOON: mark("Not met: too little rest"),
    Finding.NO_FILL: mark("Unknown: no record of the fill"),
    Finding.NO_RATE: mark("Unknown: two months of unbroken readings are needed"),
    Finding.UNREAD: mark("Unknown: not read lately"),
    Finding.HOUSE_UNREAD: mark("Unknown: its gauge house was not surveyed lately"),
    Finding.JUMPED: mark("Unknown: its latest reading jumped"),
    Finding.STUCK: mark("Unknown: its reading has stopped changing"),
    Finding.IN_ALARM: mark("Unknown: it has an open alarm"),
}


def section_label(name: str) -> str:
    return tr("Section {name}", name=name) if name else tr("The whole dam")


def finding_cell(check: CellCheck) -> Status:
    return Status(tr(_FINDINGS[check.finding]), check.finding.severity)


def date_range(ready: Reaching) -> str:
    first, last = (day_text(day) if day else "?" for day in (ready.earliest, ready.latest))
    return tr("{first} to {last}", first=first, last=last)


def slab_verdict(state: Construction) -> str:
    verdicts = {
        Severity.GOOD: tr("The criteria for casting the slab are met"),
        Severity.BAD: tr("The criteria for casting the slab are not met"),
        Severity.WATCH: tr("It cannot be told whether the slab may be cast"),
    }
    return captioned(section_label(state.section), verdicts[state.slab.severity])


def slab_reasons(state: Construction) -> list[str]:
    """The criteria, each cell that does not meet them, and when all should."""
    found = [
        tr(
            "On {date}, against at most {rate:g} mm in 30 days and {rest:g} months of rest.",
            date=day_text(state.day),
            rate=state.criteria.rate,
            rest=state.criteria.rest,
        )
    ]
    if (age := float(days_of(now())) - state.day) > LONGEST_GAP:
        found.append(tr("That is {days:.0f} days ago, and says nothing of today.", days=age))
    for finding in list(Finding)[1:]:
        if names := [check.cell.name for check in state.slab.checks if check.finding is finding]:
            found.append(
                tr("{finding} ({names}).", finding=tr(_FINDINGS[finding]), names=some(names))
            )
    if state.slab.severity is Severity.BAD:
        found.append(_expected(state))
    return found


def _expected(state: Construction) -> str:
    if (ready := state.slab.ready) is None:
        undated = [
            c for c in state.slab.counted if c.finding.severity is Severity.BAD and not c.ready
        ]
        return tr(
            "No date can be given for {names}: that needs an end of filling, and a validated "
            "model that was trained by this date and describes the latest readings.",
            names=some([check.cell.name for check in undated]),
        )
    if ready.expected is None:
        return tr("They are not expected to be met within {years} years.", years=FURTHEST_YEARS)
    return tr(
        "They are expected to be met on about {date} ({range}).",
        date=day_text(ready.expected),
        range=date_range(ready),
    )


def long_term_sentences(state: Construction) -> list[str]:
    found = [
        _camber(state),
        tr("The model's value is that after {years} years.", years=FURTHEST_YEARS),
    ]
    if state.plan:
        found.append(tr("It follows the plan {name}.", name=state.plan))
    if state.full_level:
        found.append(
            tr("It takes the reservoir to be filled to {level:g} m.", level=state.full_level)
        )
    elif not state.complete:
        found.append(tr("It takes no fill or water beyond what is recorded or planned."))
    if not state.period:
        return [*found, tr("The hand methods need a period of constant load.")]
    hand = tr(
        "The hand methods use {first} to {last}, and know of no later load.",
        first=day_text(state.period[0]),
        last=day_text(state.period[1]),
    )
    return [*found, hand]


def _camber(state: Construction) -> str:
    if not state.camber:
        return tr(
            "No camber is given: it needs the dam's outline, fill recorded or planned up to the "
            "crest, and a validated model of a cell near the axis in the dam's upper half."
        )
    amount = state.camber.amount
    return tr(
        "Camber: the crest is expected to settle another {value:.0f} mm ({low:.0f} to "
        "{high:.0f}), taking the strain beneath {point} over the dam's whole height.",
        value=amount.expected,
        low=amount.least,
        high=amount.most,
        point=state.camber.cell.name,
    )


def modulus_method(state: Construction) -> str:
    return tr(
        "E = γ d H / s at the end of filling, with γ = {weight:g} kN/m³. It needs each cell's "
        "elevation and the dam's outline. The foundation's settlement is taken off where a cell "
        "lies on it.",
        weight=state.dam.unit_weight,
    )
