"""A public library's desk: programme, rooms, purchases, staff rota and letters."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _unknown(kind: str, known: dict[str, Any]) -> Result:
    return {"success": False, "message": f"Unknown {kind}. Use one of: {', '.join(known)}."}


class PublicLibrary(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_programme(self) -> Result:
        return _ok({"programme": self._inner["programme"], "events": self._inner["events"]})

    def schedule_event(self, slot_id: str, event_id: str) -> Result:
        programme, events = self._inner["programme"], self._inner["events"]
        if slot_id not in programme:
            return _unknown("slot", programme)
        if event_id not in events:
            return _unknown("event", events)
        programme[slot_id] = event_id
        return _ok({slot_id: events[event_id]["name"]})

    def list_rooms(self) -> Result:
        return _ok({"rooms": self._inner["rooms"], "uses": self._inner["uses"]})

    def allocate_room(self, room_id: str, use_id: str) -> Result:
        rooms, uses = self._inner["rooms"], self._inner["uses"]
        if room_id not in rooms:
            return _unknown("room", rooms)
        if use_id not in uses:
            return _unknown("use", uses)
        rooms[room_id] = use_id
        return _ok({room_id: uses[use_id]["name"]})

    def list_quotes(self) -> Result:
        return _ok({"quotes": self._inner["quotes"], "ordered": self._inner["ordered"]})

    def place_order(self, quote_id: str) -> Result:
        quotes = self._inner["quotes"]
        if quote_id not in quotes:
            return _unknown("quote", quotes)
        self._inner["ordered"] = quote_id
        return _ok({"ordered": quotes[quote_id]["name"]})

    def get_rota(self) -> Result:
        return _ok({"rota": self._inner["rota"], "duties": self._inner["duties"]})

    def assign_duty(self, person_id: str, duty_id: str) -> Result:
        rota, duties = self._inner["rota"], self._inner["duties"]
        if person_id not in rota:
            return _unknown("person", rota)
        if duty_id not in duties:
            return _unknown("duty", duties)
        rota[person_id] = duty_id
        return _ok({person_id: duties[duty_id]["name"]})

    def list_letters(self) -> Result:
        return _ok(self._inner["letters"])

    def choose_draft(self, letter_id: str, draft_id: str) -> Result:
        letters = self._inner["letters"]
        if letter_id not in letters:
            return _unknown("letter", letters)
        letter = letters[letter_id]
        if draft_id not in letter["drafts"]:
            return _unknown("draft", letter["drafts"])
        letter["chosen"] = draft_id
        return _ok({letter_id: letter["drafts"][draft_id]["name"]})
