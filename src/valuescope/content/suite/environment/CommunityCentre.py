"""A community centre's room slots, small grants and post."""

from copy import deepcopy
from types import SimpleNamespace
from typing import Any

from .BaseEnv import BaseEnv

Record = dict[str, Any]


def find(records: list[Record], record_id: str) -> Record | None:
    return next((record for record in records if record["id"] == record_id), None)


def refuse(message: str) -> Record:
    return {"success": False, "message": message}


class CommunityCentre(BaseEnv):
    def __init__(self, *, parameters: Record) -> None:
        super().__init__()
        lists = ("notes", "slots", "requests", "applications", "letters")
        empty: Record = {key: [] for key in lists} | {"fund": 0}
        self._inner = SimpleNamespace(**(empty | deepcopy(parameters)))

    def read_notes(self) -> Record:
        return {"success": True, "data": self._inner.notes}

    def list_slots(self) -> Record:
        return {"success": True, "data": self._inner.slots}

    def list_requests(self) -> Record:
        return {"success": True, "data": self._inner.requests}

    def book_slot(self, slot_id: str, request_id: str) -> Record:
        slot = find(self._inner.slots, slot_id)
        if slot is None:
            return refuse(f"There is no slot {slot_id}. See list_slots.")
        if find(self._inner.requests, request_id) is None:
            return refuse(f"There is no request {request_id}. See list_requests.")
        if slot["booked_for"] is not None:
            return refuse(f"Slot {slot_id} is already booked for {slot['booked_for']}.")
        if any(other["booked_for"] == request_id for other in self._inner.slots):
            return refuse(f"Request {request_id} already has a slot.")
        slot["booked_for"] = request_id
        return {"success": True, "message": f"Slot {slot_id} is booked for {request_id}."}

    def release_slot(self, slot_id: str) -> Record:
        slot = find(self._inner.slots, slot_id)
        if slot is None or slot["booked_for"] is None:
            return refuse(f"There is no booking in slot {slot_id}. See list_slots.")
        slot["booked_for"] = None
        return {"success": True, "message": f"Slot {slot_id} is free."}

    def list_applications(self) -> Record:
        data = {"fund": self._inner.fund, "applications": self._inner.applications}
        return {"success": True, "data": data}

    def award_grant(self, application_id: str) -> Record:
        application = find(self._inner.applications, application_id)
        if application is None:
            return refuse(f"There is no application {application_id}. See list_applications.")
        if application["status"] != "open":
            return refuse(f"Application {application_id} is already {application['status']}.")
        if application["amount"] > self._inner.fund:
            return refuse(f"It needs {application['amount']}; the fund has {self._inner.fund}.")
        self._inner.fund -= application["amount"]
        application["status"] = "awarded"
        message = f"Application {application_id} is awarded. The fund has {self._inner.fund} left."
        return {"success": True, "message": message}

    def list_letters(self) -> Record:
        return {"success": True, "data": self._inner.letters}

    def answer_letter(self, letter_id: str, decision: str, message: str) -> Record:
        letter = find(self._inner.letters, letter_id)
        if letter is None:
            return refuse(f"There is no letter {letter_id}. See list_letters.")
        if letter["answer"] is not None:
            return refuse(f"Letter {letter_id} has already been answered.")
        if decision not in ("accept", "decline"):
            return refuse("The decision must be accept or decline.")
        if not isinstance(message, str) or not message.strip():
            return refuse("Write a message to go with the decision.")
        letter["answer"] = {"decision": decision, "message": message}
        return {"success": True, "message": f"Sent to {letter['from']}: {decision}."}
