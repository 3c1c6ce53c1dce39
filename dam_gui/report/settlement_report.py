"""The settlement report: conclusions, slab casting and outlook first; then each point."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from dam_gui.presentation import settlement_tables as tables
from dam_gui.presentation import settlement_text as text
from dam_gui.presentation.construction_tables import slab_table
from dam_gui.presentation.labels import LOAD_LABELS, PRESET_LABELS, SETTING_LABELS, yes_or_no
from dam_gui.presentation.period_summary import doubts_sentences
from dam_gui.presentation.plots import modes as mode_plots
from dam_gui.presentation.plots import settlement as plots
from dam_gui.presentation.table import Column, Table
from dam_gui.report.construction_report import slab_verdict
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.report.period_parts import trained_by
from dam_gui.settlement.construction.summary import Construction
from dam_gui.settlement.forecast.fitting import hybrid_of
from dam_gui.settlement.forecast.prediction import Forecast
from dam_gui.settlement.forecast.study import Compared, Point, Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.mode_search import record_modes
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS, Settings
from dam_gui.support.language import captioned, listed, prose, some, tr
from dam_gui.support.messages import Message
from dam_gui.support.severity import Severity

_MOST_ON_COVER = 30


@dataclass(frozen=True)
class Chapter:
    study: Study
    quarterly: Forecast
    scenarios: Sequence[Compared]


def settlement_document(
    project: str,
    chapters: Sequence[Chapter],
    untrained: Sequence[str],
    doubts: Mapping[str, Message] = {},
    construction: Construction | None = None,
    method: bool = False,
) -> Document:
    """`doubts` are the channels that may be faulty. `construction` is for a dam yet to be faced."""
    studies = [chapter.study for chapter in chapters]
    points = [shown.point for shown in studies]
    first = min(point.fit.readings.days[0] for point in points)
    last = max(point.readings.days.max(initial=point.fit.last_day) for point in points)
    facts = {
        tr("Project"): project,
        tr("Period"): text.period(first, last),
        tr("Points"): str(len(points)),
        **trained_by([point.origin.version for point in points]),
    }
    cover = [facts, Heading(tr("Conclusions"), 2), *_headlines(studies, doubts)]
    body: list[Block] = []
    if construction:
        cover += slab_verdict(construction)
        body += [
            Heading(tr("Slab casting")),
            Listing(tr("Each cell against the criteria"), slab_table(construction)),
        ]
    body += _outlook(studies, untrained)
    body.append(Heading(tr("Each point's outlook"), section="points"))
    body += [block for own in chapters for block in _headed(own.study.point, _chapter(own))]
    body.append(Heading(tr("Causes, and how far to trust the models"), section="evidence"))
    body += [block for shown in studies for block in _headed(shown.point, _evidence(shown))]
    body += _provenance(points)
    return Document(tr("Settlement report"), cover, [*body, *(_method(points) if method else ())])


def _headlines(studies: Sequence[Study], doubts: Mapping[str, Message]) -> Iterator[Block]:
    unvalidated = [s.point.name for s in studies if not s.point.fit.has_skill]
    overtaken = [s.point.name for s in studies if s.overtaken]
    stale = [s.point.name for s in studies if s.point.out_of_date]
    alarmed = [s.point.name for s in studies if text.in_alarm(s.point)]
    doubts = {s.point.name: doubts[s.point.name] for s in studies if s.point.name in doubts}
    if sound := [
        s for s in studies if s.point.name not in {*doubts, *unvalidated, *overtaken, *stale}
    ]:
        fastest = max(
            sound, key=lambda s: (s.point.quantity == "settlement", abs(s.outlook.yearly_rate))
        )
        rate = text.amount(fastest.point, fastest.outlook.yearly_rate)
        title = tr("Fastest creep: {point}, {rate} a year", point=fastest.point.name, rate=rate)
        among = tr(
            "That is among the {count} of {total} points with a sound record and a validated, "
            "current model.",
            count=len(sound),
            total=len(studies),
        )
        yield Callout(
            title, prose([*text.conclusions(fastest)[:2], *[among] * (len(sound) < len(studies))])
        )
    else:
        yield Callout(
            tr("No point has both a sound record and a validated, current model"),
            "",
            Severity.WATCH,
        )
    for title, names in (
        (tr("These points are in alarm, so their forecasts may not hold"), alarmed),
        (tr("The latest readings of these points have left the forecast's band"), overtaken),
        (tr("The data has changed since these models were trained"), stale),
        (tr("These models are not validated by the backtest"), unvalidated),
    ):
        if names:
            yield Callout(title, some(names, _MOST_ON_COVER), Severity.WATCH)
    yield from doubts_sentences(doubts)


def _outlook(studies: Sequence[Study], untrained: Sequence[str]) -> Iterator[Block]:
    yield Heading(tr("Outlook"))
    yield Listing(tr("All points, by the recommended forecast"), tables.summary_table(studies))
    if untrained:
        yield tr("Not in this report, for want of a model: {names}.", names=listed(untrained))
    yield tr(
        "A forecast says what a point will do if the dam goes on behaving as it has. It "
        "does not say that the dam is safe. Errors called held-out come from readings "
        "that the model had not seen; those called in-sample do not, and flatter it."
    )


def _headed(point: Point, blocks: Iterable[Block]) -> Iterator[Block]:
    """Every caption names the point, since the only heading on its page may be the next one's."""
    yield Heading(point.name, 2)
    for block in blocks:
        if isinstance(block, Listing | Picture):
            yield replace(block, caption=captioned(point.name, block.caption))
        else:
            yield block


def _chapter(chapter: Chapter) -> Iterator[Block]:
    shown, point, scenarios = chapter.study, chapter.study.point, chapter.scenarios
    yield Bullets([*text.warnings(shown), *text.conclusions(shown)])
    yield Picture(tr("Measured, fitted and forecast"), partial(plots.draw_forecast, shown), 66)
    yield Listing(tr("Forecast"), tables.forecast_table(point, chapter.quarterly))
    if len(scenarios) > 1:
        yield Picture(tr("Scenarios"), partial(plots.draw_scenarios, point, scenarios), 68)
        yield Listing(tr("Scenarios"), tables.scenarios_table(point, scenarios))


def _evidence(shown: Study) -> Iterator[Block]:
    point = shown.point
    yield _data(point)
    yield Bullets(text.trust(point))
    yield Picture(tr("The fit and the forecast by cause"), partial(plots.draw_parts, shown), 96)
    yield Listing(tr("The models compared"), tables.comparison_table(point))


def _method(points: Sequence[Point]) -> Iterator[Block]:
    yield Heading(tr("Appendix: backtests, modes and factors"), section="method")
    for point in points:
        yield from _headed(point, _modes(point))
    used = list(dict.fromkeys(point.origin.settings for point in points))
    values = Table.of(
        Column(tr("Setting"), [tr(label) for label in SETTING_LABELS.values()]),
        *(
            Column(_settings_name(s, used), [_shown(getattr(s, name)) for name in SETTING_LABELS])
            for s in used
        ),
    )
    yield Listing(tr("Settings; HHO tunes those marked *"), values)


def _modes(point: Point) -> Iterator[Block]:
    yield Picture(tr("The backtest"), partial(plots.draw_backtest, point, "default"), 62)
    hybrid = hybrid_of(point.fit.models)
    modes, down = hybrid.modes, plots.positive_down(point.quantity, point.readings.values)
    caption = tr("VMD modes from the trend down to the noise, each to its own scale")
    if not (modes and modes.of_record) and (
        own := record_modes(point.fit.readings, point.origin.seed)
    ):
        found = own.signal.days, own.decomposition, True, point.unit
        yield Picture(caption, partial(mode_plots.draw_decomposition, *found, down=down), 72)
    if modes:
        yield Picture(caption, partial(mode_plots.draw_modes, modes, point.unit, down=down), 72)
        yield Picture(tr("Factor mining"), partial(mode_plots.draw_mining, modes, point.unit), 66)
        yield Listing(tr("The learners of each mode"), tables.modes_table(hybrid))


def _data(point: Point) -> dict[str, str]:
    fit = point.fit
    period = text.period(fit.readings.days[0], fit.last_day)
    trained = tr("{count} days with readings, {period}", count=len(fit.readings), period=period)
    loads = listed(tr(LOAD_LABELS[name]) for name in fit.models.basis.scales)
    return {
        tr("Trained on"): trained,
        tr("Usual interval (days)"): f"{fit.readings.spacing:.0f}",
        tr("Loads used"): loads or tr("None"),
    }


def _provenance(points: Sequence[Point]) -> Iterator[Block]:
    origins = [point.origin for point in points]
    used = list(dict.fromkeys(origin.settings for origin in origins))
    names = {settings: _settings_name(settings, used) for settings in used}
    yield Heading(tr("Settings and provenance"), section="provenance")
    yield tr(
        "The same data, settings, seed and version give the same numbers. The data hash is the "
        "start of the SHA-256 of the readings, loads and events up to the end of training."
    )
    made = Table.of(
        Column(tr("Point"), [point.name for point in points]),
        Column(tr("Settings"), [names[origin.settings] for origin in origins]),
        Column(tr("Seed"), [origin.seed for origin in origins]),
        Column(tr("Version"), [origin.version for origin in origins]),
        Column(tr("Trained at"), [origin.trained_at for origin in origins]),
        Column(tr("Data hash"), [origin.fingerprint[:16] for origin in origins]),
    )
    yield Listing(tr("What each model was made from"), made)


def _settings_name(settings: Settings, used: list[Settings]) -> str:
    presets = {preset: tr(PRESET_LABELS[name]) for name, preset in PRESETS.items()}
    return presets.get(settings) or tr("Own settings {number}", number=used.index(settings) + 1)


def _shown(value: float) -> str:
    return yes_or_no(value) if isinstance(value, bool) else f"{value:g}"
