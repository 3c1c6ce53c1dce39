"""The settlement report: conclusions first, then each point, then how it was all made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from dam_gui.presentation import settlement_tables as tables
from dam_gui.presentation import settlement_text as text
from dam_gui.presentation.labels import PRESET_LABELS, SETTING_LABELS
from dam_gui.presentation.plots import modes as mode_plots
from dam_gui.presentation.plots import settlement as plots
from dam_gui.presentation.table import Table
from dam_gui.report.document import (
    Block,
    Bullets,
    Callout,
    Document,
    Facts,
    Heading,
    Listing,
    Paragraph,
    Picture,
)
from dam_gui.settlement.forecast.fitting import hybrid_of
from dam_gui.settlement.forecast.prediction import Forecast
from dam_gui.settlement.forecast.study import Compared, Point, Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS, Settings
from dam_gui.support.clock import day_text
from dam_gui.support.language import listed, prose, tr
from dam_gui.support.messages import words
from dam_gui.support.severity import Severity


@dataclass(frozen=True)
class Chapter:
    study: Study
    quarterly: Forecast
    scenarios: Sequence[Compared]


def settlement_document(
    project: str, chapters: Sequence[Chapter], untrained: Sequence[str]
) -> Document:
    studies = [chapter.study for chapter in chapters]
    points = [shown.point for shown in studies]
    first = min(point.fit.readings.days[0] for point in points)
    last = max(point.readings.days.max(initial=point.fit.last_day) for point in points)
    facts = [
        (tr("Project"), project),
        (tr("Period"), period(first, last)),
        (tr("Points"), str(len(points))),
    ]
    body: list[Block] = [Heading(tr("Conclusions"))]
    body.append(
        Listing(tr("All points, by the recommended mix of models"), tables.summary_table(studies))
    )
    if untrained:
        body.append(
            Paragraph(
                tr("Not in this report, for want of a model: {names}.", names=listed(untrained))
            )
        )
    for shown in studies:
        body += [
            Heading(shown.point.name, 2),
            Bullets([*text.warnings(shown), *text.conclusions(shown)]),
        ]
    for chapter in chapters:
        body += _chapter(chapter)
    return Document(
        tr("Settlement report"), [Facts(facts), *_headlines(studies)], [*body, *_provenance(points)]
    )


def period(first: float, last: float) -> str:
    return tr("{first} to {last}", first=day_text(first), last=day_text(last))


def _headlines(studies: Sequence[Study]) -> list[Block]:
    fastest = max(
        studies, key=lambda shown: (shown.point.unit == "mm", abs(shown.outlook.yearly_rate))
    )
    rate = text.amount(fastest.point, fastest.outlook.yearly_rate)
    found: list[Block] = [
        Callout(
            tr("Fastest creep: {point}, {rate} a year", point=fastest.point.name, rate=rate),
            prose(text.conclusions(fastest)[:2]),
        )
    ]
    doubts = {
        tr("The latest readings of these points have left the forecast's band"): [
            s.point.name for s in studies if s.overtaken
        ],
        tr("The data has changed since these models were trained"): [
            s.point.name for s in studies if s.point.out_of_date
        ],
        tr("These models have no proven skill"): [
            s.point.name for s in studies if not s.point.fit.has_skill
        ],
    }
    found += [
        Callout(title, listed(names), Severity.WATCH) for title, names in doubts.items() if names
    ]
    found.append(
        Paragraph(
            tr(
                "A forecast says what a point will do if the dam goes on behaving as it has. It "
                "does not say that the dam is safe. Errors called held-out come from readings "
                "that the model had not seen; those called in-sample do not, and flatter it."
            )
        )
    )
    return found


def _chapter(chapter: Chapter) -> list[Block]:
    shown, point, hybrid = (
        chapter.study,
        chapter.study.point,
        hybrid_of(chapter.study.point.fit.models),
    )
    blocks: list[Block] = [
        Heading(point.name, new_page=True),
        _data(point),
        Picture(tr("Measured, fitted and forecast"), partial(plots.draw_forecast, shown), 78),
        Listing(tr("Forecast"), tables.forecast_table(point, chapter.quarterly)),
        Picture(tr("The fit and the forecast by cause"), partial(plots.draw_parts, shown), 88),
    ]
    if len(chapter.scenarios) > 1:
        blocks += [
            Picture(tr("Scenarios"), partial(plots.draw_scenarios, point, chapter.scenarios), 90),
            Listing(tr("Scenarios"), tables.scenarios_table(point, chapter.scenarios)),
        ]
    blocks += [
        Heading(tr("How far it can be trusted"), 2),
        Bullets(text.trust(point)),
        Listing(tr("The models compared"), tables.comparison_table(point)),
        Picture(tr("The backtest"), partial(plots.draw_backtest, point, "default"), 72),
    ]
    if hybrid.modes:
        blocks += [
            Heading(tr("Inside HHO-VMD-LSTM-SVR"), 2),
            Picture(
                tr("Modes of what the regression backbone leaves, each to its own scale"),
                partial(mode_plots.draw_modes, hybrid.modes, point.unit),
                80,
            ),
            Picture(
                tr("Factor mining"), partial(mode_plots.draw_mining, hybrid.modes, point.unit), 66
            ),
            Listing(tr("The learners of each mode"), tables.modes_table(hybrid)),
        ]
    return blocks


def _data(point: Point) -> Facts:
    fit = point.fit
    loads = listed(words(f"load.{name}") for name in fit.models.basis.scales)
    trained = tr(
        "{count} days with readings, {period}",
        count=len(fit.readings),
        period=period(fit.readings.days[0], fit.last_day),
    )
    return Facts(
        [
            (tr("Trained on"), trained),
            (tr("Usual interval (days)"), f"{fit.readings.spacing:.0f}"),
            (tr("Loads used"), loads or tr("None")),
        ]
    )


def _provenance(points: Sequence[Point]) -> list[Block]:
    used = list(dict.fromkeys(point.origin.settings for point in points))
    names = {settings: _settings_name(settings, used) for settings in used}
    made = [
        (
            p.name,
            names[p.origin.settings],
            p.origin.seed,
            p.origin.version,
            p.origin.trained_at,
            p.origin.fingerprint[:16],
        )
        for p in points
    ]
    heads = [
        tr("Point"),
        tr("Settings"),
        tr("Seed"),
        tr("Version"),
        tr("Trained at"),
        tr("Data hash"),
    ]
    values = [
        (tr(label), *(_shown(getattr(settings, name)) for settings in used))
        for name, label in SETTING_LABELS.items()
    ]
    return [
        Heading(tr("Settings and provenance"), new_page=True),
        Paragraph(
            tr(
                "The same data, settings, seed and version give the same numbers. The data hash is "
                "the start of the SHA-256 of the readings, loads and events up to the end of "
                "training."
            )
        ),
        Listing(tr("What each model was made from"), Table.of_rows(heads, made)),
        Listing(
            tr("Settings; the hawks search for those marked *"),
            Table.of_rows([tr("Setting"), *names.values()], values),
        ),
    ]


def _settings_name(settings: Settings, used: list[Settings]) -> str:
    presets = {preset: tr(PRESET_LABELS[name]) for name, preset in PRESETS.items()}
    return presets.get(settings) or tr("Own settings {number}", number=used.index(settings) + 1)


def _shown(value: float) -> str:
    return (tr("Yes") if value else tr("No")) if isinstance(value, bool) else f"{value:g}"
