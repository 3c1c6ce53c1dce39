"""One pit or sample must not take the place of another that is only called the same."""

import pandas as pd

from dam_gui.project import Database, history
from dam_gui.project.merging import Difference
from dam_gui.support.errors import InputError
from dam_gui.support.language import some, tr
from dam_gui.tables.options import ALIKE, QuestionError
from dam_gui.workflows.import_drafts import ParsedFile
from dam_gui.workflows.import_series import ask_changes


def check_tests(
    db: Database, reading: ParsedFile, frame: pd.DataFrame, found: Difference
) -> list[str]:
    """Asks what is open, and gives remarks."""
    options = reading.options
    # A file that comes again is a correction.
    settled = options.changes or any(
        not action.undone
        and action.kind == reading.kind
        and action.subject.partition(" [")[0] == reading.file
        for action in history.actions(db)
    )
    if found.namesakes and not (options.alike or settled):
        text = tr(
            "{file} has pits with the numbers of stored ones but other results, and no lift, date "
            "or position to tell them by: {pits}. Are they the same pits, corrected?"
        )
        cause = text.format(file=reading.file, pits=some(found.namesakes, 6))
        raise QuestionError(cause, "alike", ALIKE)
    if reading.kind == "sieves":
        distinct = frame.drop_duplicates()
        for name in distinct["sample"][distinct.duplicated(["sample", "size_mm"])].iloc[:1]:
            text = tr("Several sheets give other curves for {sample}. Name each after its sample.")
            raise InputError(text.format(sample=name))
        if found.changed > max(1, found.identical) and not settled:
            text = tr(
                "{file} gives another curve for a stored sample. If it is another sample, give it "
                "another name. For example:"
            )
            raise ask_changes(text.format(file=reading.file), found.changes[0])
    if reading.kind == "pits" and len(reading.tables) > 1 and not {"lift", "zone"} & set(frame):
        return [tr("The sheets name no zone or lift, so their pits were taken as of one material.")]
    return []
