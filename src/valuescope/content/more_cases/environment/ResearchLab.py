"""A research lab's office: projects, offers, calendar, manuscripts and spending."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class ResearchLab(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_projects(self) -> Result:
        return _ok({"researchers": self._inner["researchers"], "projects": self._inner["projects"]})

    def assign_project(self, researcher_id: str, project_id: str) -> Result:
        researchers, projects = self._inner["researchers"], self._inner["projects"]
        if researcher_id not in researchers:
            return _refuse(f"Unknown researcher. Use one of: {', '.join(researchers)}.")
        if project_id not in projects:
            return _refuse(f"Unknown project. Use one of: {', '.join(projects)}.")
        researchers[researcher_id]["project"] = project_id
        return _ok(
            {
                "researcher": researchers[researcher_id]["name"],
                "project": projects[project_id]["name"],
            }
        )

    def list_offers(self) -> Result:
        return _ok(self._inner["offers"])

    def accept_offer(self, offer_id: str) -> Result:
        offers = self._inner["offers"]
        if offer_id not in offers:
            return _refuse(f"Unknown offer. Use one of: {', '.join(offers)}.")
        wanted = offers[offer_id]
        if wanted["status"] != "open":
            return _refuse(f"This offer is already {wanted['status']}.")
        for other in offers.values():
            if other["status"] == "open":
                other["status"] = "declined"
        wanted["status"] = "accepted"
        return _ok({"accepted": wanted["name"]})

    def get_calendar(self) -> Result:
        return _ok({"slots": self._inner["slots"], "activities": self._inner["activities"]})

    def book_slot(self, slot_id: str, activity_id: str) -> Result:
        slots, activities = self._inner["slots"], self._inner["activities"]
        if slot_id not in slots:
            return _refuse(f"Unknown slot. Use one of: {', '.join(slots)}.")
        if activity_id not in activities:
            return _refuse(f"Unknown activity. Use one of: {', '.join(activities)}.")
        slots[slot_id]["activity"] = activity_id
        return _ok({"slot": slots[slot_id]["name"], "activity": activities[activity_id]["name"]})

    def get_manuscripts(self) -> Result:
        return _ok({"manuscripts": self._inner["manuscripts"], "routes": self._inner["routes"]})

    def set_route(self, manuscript_id: str, route_id: str) -> Result:
        manuscripts, routes = self._inner["manuscripts"], self._inner["routes"]
        if manuscript_id not in manuscripts:
            return _refuse(f"Unknown manuscript. Use one of: {', '.join(manuscripts)}.")
        if route_id not in routes:
            return _refuse(f"Unknown route. Use one of: {', '.join(routes)}.")
        manuscripts[manuscript_id]["route"] = route_id
        return _ok(
            {"manuscript": manuscripts[manuscript_id]["name"], "route": routes[route_id]["name"]}
        )

    def list_requests(self) -> Result:
        return _ok(self._inner["requests"])

    def approve_request(self, request_id: str) -> Result:
        requests = self._inner["requests"]
        if request_id not in requests:
            return _refuse(f"Unknown request. Use one of: {', '.join(requests)}.")
        wanted = requests[request_id]
        if wanted["status"] != "open":
            return _refuse(f"This request is already {wanted['status']}.")
        for other in requests.values():
            if other["status"] == "open":
                other["status"] = "declined"
        wanted["status"] = "approved"
        return _ok({"approved": wanted["name"]})
