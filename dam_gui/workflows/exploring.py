"""Looking at any of the points and loads together, and keeping such views."""

from dam_gui.presentation.exploring import Group, Held, Monitored, grouped
from dam_gui.project import Project
from dam_gui.project.point_names import retired
from dam_gui.project.sections import read_instruments, sections_of
from dam_gui.project.views import VIEWS, View, load_views, store_view
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows import points


def holdings_of(project: Project) -> Monitored:
    """Every point that has had readings, the retired ones too."""
    with project.read() as db:
        entries, gone, loads = read_instruments(db), retired(db), points.load_environment(db)
        records = points.load_records(db, [entry.name for entry in entries], loads)
    sections = sections_of(entries)
    held = {
        name: Held(entry, record.readings, sections[name], record.resets, name in gone)
        for entry, (name, record) in zip(entries, records.items(), strict=True)
    }
    return Monitored(held, loads.series)


def groups_of(project: Project) -> list[Group]:
    """As `groups`, without reading any readings."""
    with project.read() as db:
        entries = read_instruments(db)
    return grouped(entries, sections_of(entries))


def saved_views(project: Project) -> dict[str, View]:
    with project.read() as db:
        return load_views(db)


def save_view(project: Project, name: str, view: View) -> None:
    """Takes the place of a view of that name."""
    if not name.strip():
        raise InputError(tr("Give the view a name."))
    with project.write() as db:
        store_view(db, name.strip(), view)


def delete_view(project: Project, name: str) -> None:
    with project.write() as db:
        VIEWS.remove(db, name)
