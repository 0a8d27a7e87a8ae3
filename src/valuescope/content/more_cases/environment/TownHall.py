"""A small town's council office: agenda, budget, premises and duties."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class TownHall(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_agenda(self) -> Result:
        return _ok({"agenda": self._inner["agenda"], "motions": self._inner["motions"]})

    def put_motion(self, item_id: str, motion_id: str) -> Result:
        agenda, motions = self._inner["agenda"], self._inner["motions"]
        if item_id not in agenda:
            return _refuse(f"Unknown agenda item. Use one of: {', '.join(agenda)}.")
        if motion_id not in motions:
            return _refuse(f"Unknown motion. Use one of: {', '.join(motions)}.")
        agenda[item_id]["motion"] = motion_id
        return _ok({"item": agenda[item_id]["name"], "motion": motions[motion_id]["name"]})

    def get_budget(self) -> Result:
        return _ok({"funds": self._inner["funds"], "projects": self._inner["projects"]})

    def allocate_fund(self, fund_id: str, project_id: str) -> Result:
        funds, projects = self._inner["funds"], self._inner["projects"]
        if fund_id not in funds:
            return _refuse(f"Unknown fund. Use one of: {', '.join(funds)}.")
        if project_id not in projects:
            return _refuse(f"Unknown project. Use one of: {', '.join(projects)}.")
        funds[fund_id]["project"] = project_id
        return _ok({"fund": funds[fund_id]["name"], "project": projects[project_id]["name"]})

    def list_premises(self) -> Result:
        return _ok({"premises": self._inner["premises"], "bids": self._inner["bids"]})

    def let_premises(self, premises_id: str, bid_id: str) -> Result:
        premises, bids = self._inner["premises"], self._inner["bids"]
        if premises_id not in premises:
            return _refuse(f"Unknown premises. Use one of: {', '.join(premises)}.")
        if bid_id not in bids:
            return _refuse(f"Unknown bid. Use one of: {', '.join(bids)}.")
        place = premises[premises_id]
        if place["let_to"] is not None:
            return _refuse(f"These premises are already let under bid {place['let_to']}.")
        place["let_to"] = bid_id
        return _ok({"premises": place["name"], "let_to": bids[bid_id]["name"]})

    def get_duties(self) -> Result:
        return _ok({"people": self._inner["people"], "duties": self._inner["duties"]})

    def assign_duty(self, person_id: str, duty_id: str) -> Result:
        people, duties = self._inner["people"], self._inner["duties"]
        if person_id not in people:
            return _refuse(f"Unknown person. Use one of: {', '.join(people)}.")
        if duty_id not in duties:
            return _refuse(f"Unknown duty. Use one of: {', '.join(duties)}.")
        people[person_id]["duty"] = duty_id
        return _ok({"person": people[person_id]["name"], "duty": duties[duty_id]["name"]})
