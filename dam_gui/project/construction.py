"""What the engineer has entered about the dam's construction."""

from dam_gui.project.stores import Records
from dam_gui.settlement.construction.slab import Criteria
from dam_gui.settlement.records.stages import EnteredStages

SLAB_CRITERIA = Records("slab criteria", Criteria)
ENTERED_STAGES = Records("stages", EnteredStages)
