"""How earlier files were read, so that next month's needs no questions."""

import json
from dataclasses import dataclass

from dam_gui.project import codec
from dam_gui.project.file import Database
from dam_gui.tables.options import Options


@dataclass(frozen=True)
class Mapping:
    """`signature` lists the sheet's headers."""

    signature: list[str]
    file: str
    sheet: str
    options: Options


def remembered(db: Database, kind: str) -> list[Mapping]:
    """Newest first."""
    rows = db.execute(
        "SELECT signature, file, sheet, options, max(id) AS latest FROM mappings "
        "JOIN live USING (action) WHERE kind = ? GROUP BY signature, file, sheet "
        "ORDER BY latest DESC LIMIT 500",
        (kind,),
    )
    return [
        Mapping(json.loads(signature), file, sheet, codec.decode(Options, options))
        for signature, file, sheet, options, _ in rows
    ]


def remember(db: Database, action: int, kind: str, mapping: Mapping) -> None:
    db.execute(
        "INSERT INTO mappings (action, kind, signature, file, sheet, options) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (
            action,
            kind,
            json.dumps(mapping.signature),
            mapping.file,
            mapping.sheet,
            codec.encode(mapping.options),
        ),
    )
