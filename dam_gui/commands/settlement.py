"""The fit, forecast, plan and rates commands, and the example."""

import argparse
from pathlib import Path

from dam_gui.commands.console import (
    Commands,
    add_command,
    console_progress,
    iso_date,
    print_frame,
    print_rows,
    remark,
    seed,
)
from dam_gui.commands.opening import open_project
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS
from dam_gui.settlement.models.registry import ENSEMBLE, FORECASTERS, compared
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, listed, tr


def register(commands: Commands) -> None:
    fit = add_command(commands, "fit", _fit, "Trains the settlement models and backtests them.")
    add_points(fit)
    fit.add_argument("--until", type=iso_date, metavar="DATE", help="the last day to train on")
    fit.add_argument("--since", type=iso_date, metavar="DATE", help="the first day to train on")
    fit.add_argument("--seed", type=seed, metavar="N", help="default: the project's")
    fit.add_argument("--preset", choices=PRESETS, help="default: the project's settings")
    fit.add_argument("--compare", action="store_true", help="also train the models for comparison")

    forecast = add_command(commands, "forecast", _forecast, "Forecasts each day from the loads.")
    add_points(forecast)
    forecast.add_argument("--model", choices=[ENSEMBLE, *FORECASTERS, "all"], default=ENSEMBLE)
    forecast.add_argument("--to", type=iso_date, metavar="DATE", help="the last day to forecast")
    forecast.add_argument("--scenario", metavar="NAME", help="a saved plan of level and fill")
    forecast.add_argument("--latest", action="store_true", help="from the latest sound reading")

    plan = add_command(commands, "plan", _plan, "Saves planned levels and fill as a scenario.")
    plan.add_argument("name", metavar="NAME")
    plan.add_argument("file", type=Path, metavar="FILE")

    rates = add_command(commands, "rates", _rates, "Monthly rates, and when they will be low.")
    add_points(rates)
    rates.add_argument(
        "--limit", type=float, metavar="X", help="default: the project's, at first 5"
    )

    example = add_command(commands, "example", _example, "Writes a synthetic example project.")
    example.add_argument("--operating", action="store_true", help="a dam in operation")


def add_points(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--point", action="append", metavar="NAME", help="may be repeated")


def remark_out_of_date(point: str) -> None:
    remark(tr("{point}: the data has changed since its model was trained.", point=point))


def _fit(options: argparse.Namespace) -> None:
    from dam_gui.workflows.comparing import with_models
    from dam_gui.workflows.fitting import fit_points
    from dam_gui.workflows.forecasting import load_points

    project, settings = open_project(options.project), PRESETS.get(options.preset)
    fitted = fit_points(
        project,
        options.point,
        options.until,
        settings,
        options.seed,
        console_progress(),
        since=options.since,
    )
    for refusal in fitted.refused:
        remark(refusal)
    if options.compare:
        trained = load_points(project, list(fitted.scores))
        for whole in with_models(project, trained, compared(), console_progress()):
            fitted.scores[whole.name] = whole.fit.held_out
            fitted.notes[whole.name] = list(map(str, whole.fit.notes))
    for point, notes in fitted.notes.items():
        for note in notes:
            remark(captioned(point, note))
    rows = [
        (point, model, *(round(value, 6) for value in vars(scores[model]).values()))
        for point, scores in fitted.scores.items()
        for model in compared()
        if model in scores
    ]
    print_rows("point model rmse mae r2", rows)


def _forecast(options: argparse.Namespace) -> None:
    import pandas as pd

    from dam_gui.settlement.forecast.fitting import NO_SKILL, TOO_SHORT, falls_back
    from dam_gui.workflows import forecasting
    from dam_gui.workflows.comparing import with_models

    project = open_project(options.project, needing="settlement")
    scenario = forecasting.find_scenario(project, options.scenario) if options.scenario else None
    asked, tables = compared() if options.model == "all" else [options.model], []
    stored = forecasting.load_points(project, options.point)
    for point in with_models(project, stored, asked, console_progress()):
        trained = [name for name in asked if name in point.fit.names]
        models = trained if options.model == "all" else asked
        tables.append(
            forecasting.forecast_table(point, models, options.to, scenario, options.latest)
        )
        if point.out_of_date:
            remark_out_of_date(point.name)
        if any(falls_back(point.fit.models.by_name.get(name)) for name in models):
            remark(captioned(point.name, TOO_SHORT))
        if not point.fit.has_skill:
            remark(captioned(point.name, NO_SKILL))
    if (table := pd.concat(tables)).empty:
        raise InputError(tr("The forecast must end after the model's last reading."))
    print_frame(table)


def _plan(options: argparse.Namespace) -> None:
    from dam_gui.settlement.forecast.scenarios import Scenario
    from dam_gui.workflows.forecasting import read_plan, save_scenario

    save_scenario(open_project(options.project), Scenario.of(options.name, read_plan(options.file)))


def _rates(options: argparse.Namespace) -> None:
    from dam_gui.workflows.construction import rates_table

    if options.limit is not None and not 0 < options.limit < float("inf"):
        raise InputError(tr("A limit must be a number above zero."))
    project = open_project(options.project, needing="settlement")
    table = rates_table(project, options.point, options.limit)
    if names := listed(table["point"][table["reached"].isna()]):
        remark(
            captioned(
                names,
                tr("A date needs an end of filling, and a validated model of the latest readings."),
            )
        )
    print_frame(table)


def _example(options: argparse.Namespace) -> None:
    from dam_gui.workflows.example import create_example

    create_example(options.project, options.operating)
    remark(tr("Saved {file}.", file=options.project))
