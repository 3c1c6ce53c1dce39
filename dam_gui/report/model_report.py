"""The content of the compaction model's PDF."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from dam_gui.compaction.density.calibration import Calibration
from dam_gui.compaction.density.pit_survey import PitSurvey
from dam_gui.compaction.pits.statistics import summarise
from dam_gui.presentation import model_tables as tables
from dam_gui.presentation.labels import MODEL_LABELS, provenance, zone_label
from dam_gui.presentation.plots import density_model as figures
from dam_gui.presentation.plots.pits import draw_gradings, draw_pits
from dam_gui.project.density_models import DensityModel
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.support.language import listed, prose, tr
from dam_gui.support.severity import Severity

_LISTED_FLAGS, _CURVES_A_FIGURE = 25, 9


@dataclass(frozen=True)
class ZoneModel:
    zone: str
    survey: PitSurvey
    model: DensityModel
    out_of_date: bool


def model_document(zones: Sequence[ZoneModel]) -> Document:
    cover: list[Block] = []
    body: list[Block] = []
    for zone in zones:
        calibration = zone.model.calibration
        accuracy, *details = tables.model_lines(calibration)
        title = tr("Zone {zone}", zone=zone.zone) if zone.zone else tr("Dry density")
        if zone.out_of_date:
            title = tr("{title}: out of date, as its pits or settings have changed", title=title)
        weak = zone.out_of_date or calibration.scores["default"].agreement.nmse > 0.9
        cover.append(Callout(title, accuracy, Severity.WATCH if weak else Severity.NEUTRAL))
        if len(zones) > 1:
            body += [Heading(zone_label(zone.zone), new_page=True), Bullets(details)]
        else:
            cover += [Bullets(details), _pit_by_pit(calibration, "default")]
        level = 1 + (len(zones) > 1)
        body += [*_pits(zone, level), *_training(calibration, level), *_effects(calibration, level)]
        body += [Heading(tr("Settings"), level), _settings(zone.model)]
    return Document(tr("Compaction model"), cover, body)


def _pits(zone: ZoneModel, level: int) -> Iterator[Block]:
    survey, calibration = zone.survey, zone.model.calibration
    yield Heading(tr("Test pits"), level)
    caption = tr("Summary, with the entropy on five equal bins (1 is most uncertain).")
    yield Listing(caption, tables.summary_table(summarise(calibration.pits)))
    if "moisture" in survey.pits.inputs:
        yield Picture(tr("Dry density and moisture."), partial(draw_pits, survey, "moisture"))
    if survey.flags:
        caption = tr("Pits worth a second look. Flags in all: {count}.", count=len(survey.flags))
        yield Listing(caption, tables.flag_table(survey, _LISTED_FLAGS))
    if survey.gradings:
        yield Picture(tables.sieve_line(survey), partial(draw_gradings, survey.gradings, None))
    yield Heading(tr("Driving models"), level)
    yield tr("Density on each group of inputs, all scaled from 0 to 1.")
    yield Bullets(tables.equations(calibration.driving))
    caption = tr(
        "An input is chosen if any p-value is under 0.02, unless the engineer chose otherwise. The "
        "joint p-value allows for curves and for the other inputs."
    )
    yield Listing(caption, tables.driving_table(calibration.driving, calibration.inputs))


def _pit_by_pit(calibration: Calibration, model: str) -> Picture:
    caption = tr("Each pit as predicted by a model that had not seen it.")
    return Picture(caption, partial(figures.draw_pit_by_pit, calibration, model), 65)


def _training(calibration: Calibration, level: int) -> Iterator[Block]:
    yield Heading(tr("Tuning"), level)
    caption = tr("The improved firefly's search. Its errors served to choose, and are no scores.")
    part = tr(
        "The search tunes IFA-RF alone, which has {share:.0f} % of the default model.",
        share=100 * calibration.shares[0],
    )
    yield Picture(
        prose([caption, part]), partial(figures.draw_search, calibration.tuning, None), 70
    )
    yield Heading(tr("Comparison"), level)
    nested = tr("Inputs were chosen and models tuned again inside each fold, without its pits.")
    lifts, pits = tr("Whole lifts were held out."), tr("Single pits were held out.")
    yield prose([nested, lifts if calibration.by_lift else pits])
    yield Listing(tr("The five models on held-out pits."), tables.score_table(calibration))
    agreement = partial(figures.draw_agreement, calibration, tuple(MODEL_LABELS))
    yield Picture(tr("Measured and predicted."), agreement, 105)
    yield _pit_by_pit(calibration, "ifa-rf")
    caption = tr("Robustness: noise is added to the inputs and densities of the training pits.")
    yield Picture(caption, partial(figures.draw_robustness, calibration))


def _effects(calibration: Calibration, level: int) -> Iterator[Block]:
    yield Heading(tr("What drives the density"), level)
    caption = tr("Permutation importance in the default model.")
    height = min(25 + 6 * len(calibration.inputs), 220)
    yield Picture(caption, partial(figures.draw_importance, calibration), height)
    caption = tr("Partial dependence: what the pits show, which need not be cause and effect.")
    for start in range(0, len(calibration.dependence), _CURVES_A_FIGURE):
        curves = calibration.dependence[start : start + _CURVES_A_FIGURE]
        height = 52 * math.ceil(len(curves) / 3)
        yield Picture(caption, partial(figures.draw_dependence, curves), height)


def _settings(model: DensityModel) -> dict[str, str]:
    settings, swarms = model.calibration.settings, model.calibration.tuning.swarms
    return {
        tr("Calibrated"): model.origin.time.isoformat(" ", "minutes"),
        tr("Inputs chosen by"): tr("The engineer") if settings.inputs else tr("The driving models"),
        tr("Pits left out"): listed(settings.left_out) or tr("None"),
        tr("Number of fireflies"): str(swarms.shape[1]),
        tr("Iterations"): str(len(swarms) - 1),
        tr("Maximum Ntree"): str(settings.most_trees),
        **provenance(settings.seed, model.origin.version, model.origin.data_hash),
    }
