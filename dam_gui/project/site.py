"""The site's name and logo, which head every report."""

from dataclasses import dataclass

from dam_gui.project.file import Database


@dataclass(frozen=True)
class Site:
    name: str = ""
    logo: bytes = b""
    """A PNG image."""


def load_site(db: Database) -> Site:
    stored = dict(db.execute("SELECT name, value FROM setting"))
    return Site(stored.get("site_name", ""), stored.get("site_logo", b""))


def store_site(db: Database, site: Site) -> None:
    db.executemany(
        "REPLACE INTO setting VALUES (?, ?)", [("site_name", site.name), ("site_logo", site.logo)]
    )
