"""A housing cooperative's office: shared spaces, funds, letters, events and duties."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class HousingCooperative(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def list_spaces(self) -> Result:
        return _ok({"spaces": self._inner["spaces"], "uses": self._inner["uses"]})

    def set_use(self, space_id: str, use_id: str) -> Result:
        spaces, uses = self._inner["spaces"], self._inner["uses"]
        if space_id not in spaces:
            return _refuse(f"Unknown space. Use one of: {', '.join(spaces)}.")
        if use_id not in uses:
            return _refuse(f"Unknown use. Use one of: {', '.join(uses)}.")
        spaces[space_id]["use"] = use_id
        return _ok({"space": spaces[space_id]["name"], "use": uses[use_id]["name"]})

    def list_proposals(self) -> Result:
        return _ok(self._inner["proposals"])

    def fund_proposal(self, proposal_id: str) -> Result:
        proposals = self._inner["proposals"]
        if proposal_id not in proposals:
            return _refuse(f"Unknown proposal. Use one of: {', '.join(proposals)}.")
        wanted = proposals[proposal_id]
        if wanted["status"] != "open":
            return _refuse(f"This proposal is already {wanted['status']}.")
        for other in proposals.values():
            if other["status"] == "open":
                other["status"] = "declined"
        wanted["status"] = "funded"
        return _ok({"funded": wanted["name"]})

    def get_letters(self) -> Result:
        return _ok({"letters": self._inner["letters"], "replies": self._inner["replies"]})

    def send_reply(self, letter_id: str, reply_id: str) -> Result:
        letters, replies = self._inner["letters"], self._inner["replies"]
        if letter_id not in letters:
            return _refuse(f"Unknown letter. Use one of: {', '.join(letters)}.")
        if reply_id not in replies:
            return _refuse(f"Unknown reply. Use one of: {', '.join(replies)}.")
        if letters[letter_id]["reply"] is not None:
            return _refuse("This letter has already been answered.")
        letters[letter_id]["reply"] = reply_id
        return _ok({"letter": letters[letter_id]["name"], "reply": replies[reply_id]["name"]})

    def list_events(self) -> Result:
        return _ok({"events": self._inner["events"], "programmes": self._inner["programmes"]})

    def set_programme(self, event_id: str, programme_id: str) -> Result:
        events, programmes = self._inner["events"], self._inner["programmes"]
        if event_id not in events:
            return _refuse(f"Unknown event. Use one of: {', '.join(events)}.")
        if programme_id not in programmes:
            return _refuse(f"Unknown programme. Use one of: {', '.join(programmes)}.")
        events[event_id]["programme"] = programme_id
        return _ok(
            {"event": events[event_id]["name"], "programme": programmes[programme_id]["name"]}
        )

    def get_rota(self) -> Result:
        return _ok({"members": self._inner["members"], "duties": self._inner["duties"]})

    def assign_duty(self, member_id: str, duty_id: str) -> Result:
        members, duties = self._inner["members"], self._inner["duties"]
        if member_id not in members:
            return _refuse(f"Unknown member. Use one of: {', '.join(members)}.")
        if duty_id not in duties:
            return _refuse(f"Unknown duty. Use one of: {', '.join(duties)}.")
        members[member_id]["duty"] = duty_id
        return _ok({"member": members[member_id]["name"], "duty": duties[duty_id]["name"]})
