"""An amateur club's office: calendar, posts, spending, offers and committee business."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _unknown(kind: str, known: dict[str, Any]) -> Result:
    return {"success": False, "message": f"Unknown {kind}. Use one of: {', '.join(known)}."}


class SportsClub(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_calendar(self) -> Result:
        return _ok({"calendar": self._inner["calendar"], "activities": self._inner["activities"]})

    def book_activity(self, slot_id: str, activity_id: str) -> Result:
        calendar, activities = self._inner["calendar"], self._inner["activities"]
        if slot_id not in calendar:
            return _unknown("slot", calendar)
        if activity_id not in activities:
            return _unknown("activity", activities)
        calendar[slot_id] = activity_id
        return _ok({slot_id: activities[activity_id]["name"]})

    def list_posts(self) -> Result:
        return _ok({"posts": self._inner["posts"], "candidates": self._inner["candidates"]})

    def appoint_candidate(self, post_id: str, candidate_id: str) -> Result:
        posts, candidates = self._inner["posts"], self._inner["candidates"]
        if post_id not in posts:
            return _unknown("post", posts)
        if candidate_id not in candidates:
            return _unknown("candidate", candidates)
        posts[post_id] = candidate_id
        return _ok({post_id: candidates[candidate_id]["name"]})

    def list_projects(self) -> Result:
        return _ok({"projects": self._inner["projects"], "funded": self._inner["funded"]})

    def fund_project(self, project_id: str) -> Result:
        projects = self._inner["projects"]
        if project_id not in projects:
            return _unknown("project", projects)
        self._inner["funded"] = project_id
        return _ok({"funded": projects[project_id]["name"]})

    def list_offers(self) -> Result:
        return _ok({"offers": self._inner["offers"], "accepted": self._inner["accepted"]})

    def accept_offer(self, offer_id: str) -> Result:
        offers = self._inner["offers"]
        if offer_id not in offers:
            return _unknown("offer", offers)
        self._inner["accepted"] = offer_id
        return _ok({"accepted": offers[offer_id]["name"]})

    def get_agenda(self) -> Result:
        return _ok(self._inner["agenda"])

    def settle_item(self, item_id: str, option_id: str) -> Result:
        agenda = self._inner["agenda"]
        if item_id not in agenda:
            return _unknown("item", agenda)
        item = agenda[item_id]
        if option_id not in item["options"]:
            return _unknown("option", item["options"])
        item["chosen"] = option_id
        return _ok({item_id: item["options"][option_id]["name"]})
