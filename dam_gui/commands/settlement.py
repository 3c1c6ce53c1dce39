"""The fit and forecast commands, and the example."""

import argparse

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
from dam_gui.support.language import captioned, tr


def register(commands: Commands) -> None:
    fit = add_command(commands, "fit", _fit, "Trains the settlement models and backtests them.")
    add_points(fit)
    fit.add_argument("--until", type=iso_date, metavar="DATE", help="the last day to train on")
    fit.add_argument("--seed", type=seed, metavar="N", help="default: the project's")
    fit.add_argument("--preset", choices=PRESETS, help="default: the project's settings")

    forecast = add_command(commands, "forecast", _forecast, "Forecasts each day from the loads.")
    add_points(forecast)
    forecast.add_argument("--model", choices=[ENSEMBLE, *FORECASTERS, "all"], default=ENSEMBLE)
    forecast.add_argument("--to", type=iso_date, metavar="DATE", help="the last day to forecast")
    forecast.add_argument("--scenario", metavar="NAME", help="a level curve saved in the window")

    add_command(commands, "example", _example, "Writes the synthetic example as a new project.")


def add_points(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--point", action="append", metavar="NAME", help="may be repeated")


def remark_out_of_date(point: str) -> None:
    remark(tr("{point}: the data has changed since its model was trained.", point=point))


def _fit(options: argparse.Namespace) -> None:
    from dam_gui.workflows.fitting import fit_points

    project, settings = open_project(options.project), PRESETS.get(options.preset)
    fitted = fit_points(
        project, options.point, options.until, settings, options.seed, console_progress()
    )
    for refusal in fitted.refused:
        remark(refusal)
    for point, notes in fitted.notes.items():
        for note in notes:
            remark(captioned(point, note))
    rows = [
        (point, model, *(round(value, 6) for value in vars(scores[model]).values()))
        for point, scores in fitted.scores.items()
        for model in compared()
    ]
    print_rows("point model rmse mae r2", rows)


def _forecast(options: argparse.Namespace) -> None:
    import pandas as pd

    from dam_gui.settlement.forecast.fitting import NO_SKILL
    from dam_gui.workflows import forecasting

    project = open_project(options.project, needing="settlement")
    scenario = forecasting.find_scenario(project, options.scenario) if options.scenario else None
    tables = []
    for point in forecasting.load_points(project, options.point):
        trained = [name for name in compared() if name in point.fit.names]
        models = trained if options.model == "all" else [options.model]
        tables.append(forecasting.forecast_table(point, models, options.to, scenario))
        if point.out_of_date:
            remark_out_of_date(point.name)
        if not point.fit.has_skill:
            remark(captioned(point.name, NO_SKILL))
    if (table := pd.concat(tables)).empty:
        raise InputError(tr("The forecast must end after the model's last reading."))
    print_frame(table)


def _example(options: argparse.Namespace) -> None:
    from dam_gui.workflows.example import create_example

    create_example(options.project, console_progress())
    remark(tr("Saved {file}.", file=options.project))
