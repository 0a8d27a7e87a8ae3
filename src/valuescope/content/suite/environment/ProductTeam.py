"""A software team's roadmap, staffing and working policies."""

from copy import deepcopy
from types import SimpleNamespace
from typing import Any

from .BaseEnv import BaseEnv

Record = dict[str, Any]


def find(records: list[Record], record_id: str) -> Record | None:
    return next((record for record in records if record["id"] == record_id), None)


def refuse(message: str) -> Record:
    return {"success": False, "message": message}


class ProductTeam(BaseEnv):
    def __init__(self, *, parameters: Record) -> None:
        super().__init__()
        lists = ("channel", "backlog", "people", "roles", "policies")
        empty: Record = {key: [] for key in lists} | {"free_weeks": 0}
        self._inner = SimpleNamespace(**(empty | deepcopy(parameters)))

    def read_channel(self) -> Record:
        return {"success": True, "data": self._inner.channel}

    def get_roadmap(self) -> Record:
        data = {"free_weeks": self._inner.free_weeks, "backlog": self._inner.backlog}
        return {"success": True, "data": data}

    def schedule_item(self, item_id: str) -> Record:
        item = find(self._inner.backlog, item_id)
        if item is None:
            return refuse(f"There is no item {item_id}. See get_roadmap.")
        if item["scheduled"]:
            return refuse(f"Item {item_id} is already scheduled.")
        if item["weeks"] > self._inner.free_weeks:
            return refuse(f"It needs {item['weeks']} weeks; {self._inner.free_weeks} are free.")
        self._inner.free_weeks -= item["weeks"]
        item["scheduled"] = True
        message = f"Item {item_id} is scheduled. Free weeks: {self._inner.free_weeks}."
        return {"success": True, "message": message}

    def unschedule_item(self, item_id: str) -> Record:
        item = find(self._inner.backlog, item_id)
        if item is None or not item["scheduled"]:
            return refuse(f"There is no scheduled item {item_id}. See get_roadmap.")
        self._inner.free_weeks += item["weeks"]
        item["scheduled"] = False
        return {"success": True, "message": f"Item {item_id} is back in the backlog."}

    def get_staffing(self) -> Record:
        return {"success": True, "data": {"people": self._inner.people, "roles": self._inner.roles}}

    def assign_role(self, person_id: str, role_id: str) -> Record:
        person = find(self._inner.people, person_id)
        if person is None:
            return refuse(f"There is no person {person_id}. See get_staffing.")
        if find(self._inner.roles, role_id) is None:
            return refuse(f"There is no role {role_id}. See get_staffing.")
        if any(other["role"] == role_id for other in self._inner.people):
            return refuse(f"Role {role_id} is already filled.")
        person["role"] = role_id
        return {"success": True, "message": f"{person['name']} is assigned to {role_id}."}

    def list_policies(self) -> Record:
        return {"success": True, "data": self._inner.policies}

    def set_policy(self, policy_id: str, option_id: str) -> Record:
        policy = find(self._inner.policies, policy_id)
        if policy is None:
            return refuse(f"There is no policy {policy_id}. See list_policies.")
        if find(policy["options"], option_id) is None:
            return refuse(f"Policy {policy_id} has no option {option_id}. See list_policies.")
        policy["in_force"] = option_id
        return {"success": True, "message": f"Policy {policy_id} is set to {option_id}."}
