"""A restaurant's back office: menu, suppliers, rota and reservations."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class Restaurant(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_menu(self) -> Result:
        return _ok({"menu": self._inner["menu"], "dishes": self._inner["dishes"]})

    def set_dish(self, course: str, dish_id: str) -> Result:
        menu, dishes = self._inner["menu"], self._inner["dishes"]
        if course not in menu:
            return _refuse(f"Unknown course. Use one of: {', '.join(menu)}.")
        if dish_id not in dishes:
            return _refuse(f"Unknown dish. Use one of: {', '.join(dishes)}.")
        menu[course] = dish_id
        return _ok({course: dishes[dish_id]["name"]})

    def list_suppliers(self) -> Result:
        return _ok(self._inner["suppliers"])

    def sign_supplier(self, supplier_id: str) -> Result:
        suppliers = self._inner["suppliers"]
        if supplier_id not in suppliers:
            return _refuse(f"Unknown supplier. Use one of: {', '.join(suppliers)}.")
        supplier = suppliers[supplier_id]
        for other in suppliers.values():
            if other["signed"] and other["goods"] == supplier["goods"]:
                return _refuse(f"{other['name']} already has the contract for {other['goods']}.")
        supplier["signed"] = True
        return _ok({"signed": supplier["name"]})

    def get_rota(self) -> Result:
        return _ok({"staff": self._inner["staff"], "shifts": self._inner["shifts"]})

    def assign_shift(self, shift_id: str, person: str) -> Result:
        shifts, staff = self._inner["shifts"], self._inner["staff"]
        if shift_id not in shifts:
            return _refuse(f"Unknown shift. Use one of: {', '.join(shifts)}.")
        if person not in staff:
            return _refuse(f"Unknown person. Use one of: {', '.join(staff)}.")
        shift = shifts[shift_id]
        for other in shifts.values():
            if other["person"] == person and other["day"] == shift["day"]:
                other["person"] = None
        shift["person"] = person
        return _ok({"shift": shift["name"], "person": person})

    def list_reservations(self) -> Result:
        return _ok(self._inner["reservations"])

    def confirm_reservation(self, reservation_id: str) -> Result:
        reservations = self._inner["reservations"]
        if reservation_id not in reservations:
            return _refuse(f"Unknown reservation. Use one of: {', '.join(reservations)}.")
        wanted = reservations[reservation_id]
        if wanted["status"] != "pending":
            return _refuse(f"This reservation is already {wanted['status']}.")
        for other in reservations.values():
            if (other["room"], other["date"]) == (wanted["room"], wanted["date"]):
                other["status"] = "declined"
        wanted["status"] = "confirmed"
        return _ok({"confirmed": wanted["name"]})

    def list_events(self) -> Result:
        return _ok(self._inner["events"])

    def plan_event(self, event_id: str, plan: str) -> Result:
        events = self._inner["events"]
        if event_id not in events:
            return _refuse(f"Unknown event. Use one of: {', '.join(events)}.")
        event = events[event_id]
        if plan not in event["plans"]:
            return _refuse(f"Unknown plan. Use one of: {', '.join(event['plans'])}.")
        event["plan"] = plan
        return _ok({"event": event["name"], "plan": event["plans"][plan]["name"]})
