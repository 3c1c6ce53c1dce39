"""The content of the compaction model's PDF."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from dam_gui.compaction.density.calibration import Calibration
from dam_gui.compaction.density.pit_survey import PitSurvey
from dam_gui.compaction.pits.statistics import summarise
from dam_gui.presentation import model_tables as tables
from dam_gui.presentation.labels import MODEL_LABELS, zone_label
from dam_gui.presentation.plots import density_model as figures
from dam_gui.presentation.plots.pits import draw_gradings, draw_pits
from dam_gui.project.density_models import DensityModel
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
from dam_gui.support.language import listed, prose, tr
from dam_gui.support.severity import Severity

_LISTED_FLAGS, _CURVES_A_FIGURE = 25, 9


@dataclass(frozen=True)
class ZoneModel:
    zone: str
    review: PitSurvey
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
            cover.append(Bullets(details))
            cover.append(_pit_by_pit(calibration, "default"))
        level = 1 + (len(zones) > 1)
        body += [*_pits(zone, level), *_training(calibration, level), *_effects(calibration, level)]
        body += [Heading(tr("Settings"), level), _settings(zone.model)]
    return Document(tr("Compaction model"), cover, body)


def _pits(zone: ZoneModel, level: int) -> list[Block]:
    review, calibration = zone.review, zone.model.calibration
    summary = tables.summary_table(summarise(calibration.pits))
    blocks: list[Block] = [
        Heading(tr("Test pits"), level),
        Listing(tr("Summary, with the entropy on five equal bins (1 is most uncertain)."), summary),
    ]
    if "moisture" in review.pits.inputs:
        blocks.append(
            Picture(tr("Dry density and moisture."), partial(draw_pits, review, "moisture"))
        )
    if review.flags:
        caption = tr("Pits worth a second look. Flags in all: {count}.", count=len(review.flags))
        blocks.append(Listing(caption, tables.flag_table(review, _LISTED_FLAGS)))
    if review.gradings:
        blocks.append(
            Picture(tables.sieve_line(review), partial(draw_gradings, review.gradings, None))
        )
    caption = tr(
        "An input is chosen if any p is under 0.02, unless the engineer chose otherwise. The joint "
        "p allows for curves and for the other inputs."
    )
    return [
        *blocks,
        Heading(tr("Driving models"), level),
        Paragraph(tr("Density on each group of inputs, all scaled from 0 to 1.")),
        Bullets(tables.equations(calibration.driving)),
        Listing(caption, tables.driving_table(calibration.driving, calibration.inputs)),
    ]


def _pit_by_pit(calibration: Calibration, model: str) -> Picture:
    caption = tr("Each pit as predicted by a model that had not seen it.")
    return Picture(caption, partial(figures.draw_pit_by_pit, calibration, model), 65)


def _training(calibration: Calibration, level: int) -> list[Block]:
    by_lift = (
        tr("Whole lifts were held out.")
        if calibration.by_lift
        else tr("Single pits were held out.")
    )
    nested = tr("Inputs were chosen and models tuned again inside each fold, without its pits.")
    return [
        Heading(tr("Tuning"), level),
        Picture(
            tr("The improved firefly's search. Its errors served to choose, and are no scores."),
            partial(figures.draw_search, calibration.tuning, None),
            78,
        ),
        Heading(tr("Comparison"), level),
        Paragraph(prose([nested, by_lift])),
        Listing(tr("The five models on held-out pits."), tables.score_table(calibration)),
        Picture(
            tr("Measured and predicted."),
            partial(figures.draw_agreement, calibration, tuple(MODEL_LABELS)),
            105,
        ),
        _pit_by_pit(calibration, "ifa-rf"),
        Picture(
            tr("Robustness: noise is added to the inputs and densities of the training pits."),
            partial(figures.draw_robustness, calibration),
        ),
    ]


def _effects(calibration: Calibration, level: int) -> list[Block]:
    height = min(25 + 6 * len(calibration.inputs), 220)
    blocks: list[Block] = [
        Heading(tr("What drives the density"), level),
        Picture(
            tr("Importance in the default model."),
            partial(figures.draw_importance, calibration),
            height,
        ),
    ]
    caption = tr("Partial dependence: what the pits show, which need not be cause and effect.")
    for start in range(0, len(calibration.dependence), _CURVES_A_FIGURE):
        curves = calibration.dependence[start : start + _CURVES_A_FIGURE]
        blocks.append(
            Picture(
                caption, partial(figures.draw_dependence, curves), 52 * math.ceil(len(curves) / 3)
            )
        )
    return blocks


def _settings(model: DensityModel) -> Facts:
    settings = model.calibration.settings
    return Facts(
        [
            (tr("Calibrated"), model.origin.time.isoformat(" ", "minutes")),
            (
                tr("Inputs chosen by"),
                tr("The engineer") if settings.inputs else tr("The driving models"),
            ),
            (tr("Pits left out"), listed(settings.left_out) or tr("None")),
            (tr("Number of fireflies"), str(settings.fireflies)),
            (tr("Iterations"), str(settings.iterations)),
            (tr("Most trees"), str(settings.most_trees)),
            (tr("Seed"), str(settings.seed)),
            (tr("Version"), model.origin.version),
            (tr("Data hash"), model.origin.data_hash),
        ]
    )
