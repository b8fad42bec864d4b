"""An instruction about a specification: the first rule that can read it has it."""

from dataclasses import dataclass

from itogi.domain import edits
from itogi.editing.chapter_orders import chapter_order
from itogi.editing.parameter_orders import parameter_order
from itogi.editing.position_orders import count_order, position_order
from itogi.editing.row_orders import cell_order, row_order
from itogi.editing.spec_names import SpecNames

RULES = (row_order, position_order, parameter_order, cell_order, count_order)


@dataclass(frozen=True)
class SpecOrders(SpecNames):
    def read(self, step: str) -> edits.Edit | None:
        found = (rule(self, step) for rule in RULES)
        return chapter_order(self.spec, step) or next(filter(None, found), None)
