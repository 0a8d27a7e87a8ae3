"""A local radio station: schedule, programmes, sponsors and presenters."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class RadioStation(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_inbox(self) -> Result:
        return _ok(self._inner["inbox"])

    def get_schedule(self) -> Result:
        return _ok({"slots": self._inner["slots"], "programmes": self._inner["programmes"]})

    def schedule_programme(self, slot_id: str, programme_id: str) -> Result:
        slots, programmes = self._inner["slots"], self._inner["programmes"]
        if slot_id not in slots:
            return _refuse(f"Unknown slot. Use one of: {', '.join(slots)}.")
        if programme_id not in programmes:
            return _refuse(f"Unknown programme. Use one of: {', '.join(programmes)}.")
        slots[slot_id]["programme"] = programme_id
        return _ok({slots[slot_id]["time"]: programmes[programme_id]["name"]})

    def list_productions(self) -> Result:
        return _ok({"free_days": self._inner["free_days"], "series": self._inner["series"]})

    def book_studio(self, series_id: str, days: int) -> Result:
        series, free = self._inner["series"], self._inner["free_days"]
        if series_id not in series:
            return _refuse(f"Unknown series. Use one of: {', '.join(series)}.")
        if days <= 0:
            return _refuse("The days must be above 0.")
        if days > free:
            return _refuse(f"Only {free} studio days are free.")
        series[series_id]["days_booked"] += days
        self._inner["free_days"] -= days
        return _ok({"booked": series[series_id]["name"], "free_days": free - days})

    def list_sponsors(self) -> Result:
        return _ok(self._inner["sponsors"])

    def sign_sponsor(self, sponsor_id: str) -> Result:
        sponsors = self._inner["sponsors"]
        if sponsor_id not in sponsors:
            return _refuse(f"Unknown sponsor. Use one of: {', '.join(sponsors)}.")
        sponsor = sponsors[sponsor_id]
        for other in sponsors.values():
            if other["signed"] and other["show"] == sponsor["show"]:
                return _refuse(f"{other['name']} already sponsors that show.")
        sponsor["signed"] = True
        return _ok({"signed": sponsor["name"]})

    def list_broadcasts(self) -> Result:
        return _ok({key: self._inner[key] for key in ("presenters", "broadcasts")})

    def assign_presenter(self, broadcast_id: str, presenter: str) -> Result:
        broadcasts, presenters = self._inner["broadcasts"], self._inner["presenters"]
        if broadcast_id not in broadcasts:
            return _refuse(f"Unknown broadcast. Use one of: {', '.join(broadcasts)}.")
        if presenter not in presenters:
            return _refuse(f"Unknown presenter. Use one of: {', '.join(presenters)}.")
        broadcast = broadcasts[broadcast_id]
        for other in broadcasts.values():
            if other["presenter"] == presenter and other["day"] == broadcast["day"]:
                other["presenter"] = None
        broadcast["presenter"] = presenter
        return _ok({"broadcast": broadcast["name"], "presenter": presenter})

    def get_policies(self) -> Result:
        return _ok(self._inner["policies"])

    def set_policy(self, topic: str, draft_id: str) -> Result:
        policies = self._inner["policies"]
        if topic not in policies:
            return _refuse(f"Unknown topic. Use one of: {', '.join(policies)}.")
        drafts = policies[topic]["drafts"]
        if draft_id not in drafts:
            return _refuse(f"Unknown draft. Use one of: {', '.join(drafts)}.")
        policies[topic]["in_force"] = draft_id
        return _ok({"topic": topic, "in_force": drafts[draft_id]})
