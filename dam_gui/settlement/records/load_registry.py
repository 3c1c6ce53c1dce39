"""The loads that act on a dam. An entry here makes one importable, and a factor of the models."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Load:
    unit: str
    headers: tuple[str, ...]
    """The patterns by which its column is found, as for any role of a table."""
    persistence: float | None
    """The days for which a departure from the typical year lasts once nothing more is known.
    None for a load that has no typical year, and stays where it was left."""
    letter: str
    windows: tuple[int, ...]
    """Its means over so many days are the paper's factors, each named `letter` and that number."""
    memories: tuple[float, ...] = ()
    """The time constants, in days, of the state-space regression's response to it."""
    summed: bool = False
    """A day's value is the total of its records rather than their mean."""
    minor: bool = False
    """Only the regressions with many factors take it."""
    range_margin: float | None = None
    """How many standard deviations beyond all that training saw count as outside its range."""
    faults: tuple[str, ...] = ("spike", "flat", "gap")
    """What its record is screened for. No offsets: a reservoir really does jump."""


LOADS = {
    "level": Load(
        "m",
        (
            "level|reservoir(water)?(level|elevation)?|(水?库|上游|坝前)水位",
            "waterlevel|(upstream|headwater|pool|lake)(water)?(level|elevation)?|上游|水位",
            "(?!.*(down|tail|下游|尾水))(.*(level|水位).*|h|wl|rwl|stage|elevation|高程)",
        ),
        persistence=90,
        letter="H",
        windows=(7, 30, 90),
        range_margin=0.15,
    ),
    "temperature": Load(
        "°C",
        (
            "temperature|temp|(日?平均|日均)?(气温|温度)",
            "(air|ambient|mean|avg)temp.*|tair|airtc?(avg)?|tmean|tavg|t|环境温度|.*气温",
            "(?!.*(water|soil|panel|dew|ptemp|水温)).*(temp|温度).*|t[a-z0-9]",
        ),
        persistence=5,
        letter="T",
        windows=(3, 30),
        memories=(1, 3, 10, 30, 90),
        # One day's air temperature hardly reaches into a dam.
        range_margin=1.0,
    ),
    "rain": Load(
        "mm",
        ("rain(fall)?|日?(降雨|降水|雨)量?", ".*(rain|precip|prcp|雨|降水).*"),
        persistence=0.5,
        letter="R",
        windows=(7, 60),
        memories=(3, 15, 60),
        summed=True,
        minor=True,
        faults=("gap",),
    ),
    "fill": Load(
        "m",
        (
            "fill|fill(elevation|level|surface)|(坝体|坝面)?填[筑土]面?(高程|标高)|坝面高程",
            "fill(height|thickness)|embankment(height|level|elevation)|填[筑土](高度|厚度)",
        ),
        persistence=None,
        letter="F",
        windows=(1, 30, 180),
        faults=("spike",),
    ),
}
