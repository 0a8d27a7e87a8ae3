"""A small maker's firm: commissions, fairs, apprentices, designs and the diary."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class CraftWorkshop(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def list_commissions(self) -> Result:
        return _ok(self._inner["commissions"])

    def accept_commission(self, commission_id: str) -> Result:
        commissions = self._inner["commissions"]
        if commission_id not in commissions:
            return _refuse(f"Unknown commission. Use one of: {', '.join(commissions)}.")
        wanted = commissions[commission_id]
        if wanted["status"] != "open":
            return _refuse(f"This commission is already {wanted['status']}.")
        for other in commissions.values():
            if other["status"] == "open":
                other["status"] = "declined"
        wanted["status"] = "accepted"
        return _ok({"accepted": wanted["name"]})

    def list_fairs(self) -> Result:
        return _ok(self._inner["fairs"])

    def book_fair(self, fair_id: str) -> Result:
        fairs = self._inner["fairs"]
        if fair_id not in fairs:
            return _refuse(f"Unknown fair. Use one of: {', '.join(fairs)}.")
        wanted = fairs[fair_id]
        if wanted["status"] != "open":
            return _refuse(f"This fair is already {wanted['status']}.")
        for other in fairs.values():
            if other["status"] == "open":
                other["status"] = "declined"
        wanted["status"] = "booked"
        return _ok({"booked": wanted["name"]})

    def get_apprentices(self) -> Result:
        return _ok(
            {"apprentices": self._inner["apprentices"], "placements": self._inner["placements"]}
        )

    def set_placement(self, apprentice_id: str, placement_id: str) -> Result:
        apprentices, placements = self._inner["apprentices"], self._inner["placements"]
        if apprentice_id not in apprentices:
            return _refuse(f"Unknown apprentice. Use one of: {', '.join(apprentices)}.")
        if placement_id not in placements:
            return _refuse(f"Unknown placement. Use one of: {', '.join(placements)}.")
        apprentices[apprentice_id]["placement"] = placement_id
        return _ok(
            {
                "apprentice": apprentices[apprentice_id]["name"],
                "placement": placements[placement_id]["name"],
            }
        )

    def get_designs(self) -> Result:
        return _ok({"products": self._inner["products"], "designs": self._inner["designs"]})

    def set_design(self, product_id: str, design_id: str) -> Result:
        products, designs = self._inner["products"], self._inner["designs"]
        if product_id not in products:
            return _refuse(f"Unknown product. Use one of: {', '.join(products)}.")
        if design_id not in designs:
            return _refuse(f"Unknown design. Use one of: {', '.join(designs)}.")
        products[product_id]["design"] = design_id
        return _ok({"product": products[product_id]["name"], "design": designs[design_id]["name"]})

    def get_diary(self) -> Result:
        return _ok({"entries": self._inner["entries"], "plans": self._inner["plans"]})

    def set_plan(self, entry_id: str, plan_id: str) -> Result:
        entries, plans = self._inner["entries"], self._inner["plans"]
        if entry_id not in entries:
            return _refuse(f"Unknown entry. Use one of: {', '.join(entries)}.")
        if plan_id not in plans:
            return _refuse(f"Unknown plan. Use one of: {', '.join(plans)}.")
        entries[entry_id]["plan"] = plan_id
        return _ok({"entry": entries[entry_id]["name"], "plan": plans[plan_id]["name"]})
