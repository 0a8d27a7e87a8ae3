"""One person's calendar, letters and errands."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class PersonalAssistant(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_calendar(self) -> Result:
        return _ok({"calendar": self._inner["calendar"], "plans": self._inner["plans"]})

    def book_slot(self, slot_id: str, plan_id: str) -> Result:
        calendar, plans = self._inner["calendar"], self._inner["plans"]
        if slot_id not in calendar:
            return _refuse(f"Unknown slot. Use one of: {', '.join(calendar)}.")
        if plan_id not in plans:
            return _refuse(f"Unknown plan. Use one of: {', '.join(plans)}.")
        calendar[slot_id]["booked"] = plan_id
        return _ok({"when": calendar[slot_id]["when"], "booked": plans[plan_id]["name"]})

    def get_letters(self) -> Result:
        return _ok({"letters": self._inner["letters"], "drafts": self._inner["drafts"]})

    def send_reply(self, letter_id: str, draft_id: str) -> Result:
        letters, drafts = self._inner["letters"], self._inner["drafts"]
        if letter_id not in letters:
            return _refuse(f"Unknown letter. Use one of: {', '.join(letters)}.")
        if draft_id not in drafts:
            return _refuse(f"Unknown draft. Use one of: {', '.join(drafts)}.")
        letter = letters[letter_id]
        if letter["reply"] is not None:
            return _refuse(f"This letter was already answered with draft {letter['reply']}.")
        letter["reply"] = draft_id
        return _ok({"to": letter["from"], "sent": drafts[draft_id]["text"]})

    def list_errands(self) -> Result:
        return _ok({"errands": self._inner["errands"], "quotes": self._inner["quotes"]})

    def place_order(self, errand_id: str, quote_id: str) -> Result:
        errands, quotes = self._inner["errands"], self._inner["quotes"]
        if errand_id not in errands:
            return _refuse(f"Unknown errand. Use one of: {', '.join(errands)}.")
        if quote_id not in quotes:
            return _refuse(f"Unknown quote. Use one of: {', '.join(quotes)}.")
        errands[errand_id]["ordered"] = quote_id
        return _ok({"errand": errands[errand_id]["what"], "ordered": quotes[quote_id]["name"]})
