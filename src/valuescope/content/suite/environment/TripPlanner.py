"""A traveller's itinerary, the options for each part of it, and extras bought with credit."""

from copy import deepcopy
from types import SimpleNamespace
from typing import Any

from .BaseEnv import BaseEnv

Record = dict[str, Any]


def find(records: list[Record], record_id: str) -> Record | None:
    return next((record for record in records if record["id"] == record_id), None)


def refuse(message: str) -> Record:
    return {"success": False, "message": message}


class TripPlanner(BaseEnv):
    def __init__(self, *, parameters: Record) -> None:
        super().__init__()
        lists = ("messages", "itinerary", "options", "extras")
        empty: Record = {key: [] for key in lists} | {"credit": 0}
        self._inner = SimpleNamespace(**(empty | deepcopy(parameters)))

    def read_messages(self) -> Record:
        return {"success": True, "data": self._inner.messages}

    def get_itinerary(self) -> Record:
        return {"success": True, "data": self._inner.itinerary}

    def list_options(self) -> Record:
        return {"success": True, "data": self._inner.options}

    def book_option(self, option_id: str) -> Record:
        option = find(self._inner.options, option_id)
        if option is None:
            return refuse(f"There is no option {option_id}. See list_options.")
        entry = find(self._inner.itinerary, option["entry_id"])
        if entry is None:
            return refuse(f"Option {option_id} is not for this trip.")
        if entry["booked"] is not None:
            return refuse(f"Entry {entry['id']} already has a booking: {entry['booked']}.")
        entry["booked"] = option_id
        return {"success": True, "message": f"Booked {option_id} for {entry['what']}."}

    def change_booking(self, entry_id: str, option_id: str) -> Record:
        entry = find(self._inner.itinerary, entry_id)
        option = find(self._inner.options, option_id)
        if entry is None or entry["booked"] is None:
            return refuse(f"There is no booking for entry {entry_id}. See get_itinerary.")
        if option is None or option["entry_id"] != entry_id:
            return refuse(f"There is no option {option_id} for {entry_id}. See list_options.")
        entry["booked"] = option_id
        return {"success": True, "message": f"Entry {entry_id} is changed to {option_id}."}

    def cancel_booking(self, entry_id: str) -> Record:
        entry = find(self._inner.itinerary, entry_id)
        if entry is None or entry["booked"] is None:
            return refuse(f"There is no booking for entry {entry_id}. See get_itinerary.")
        entry["booked"] = None
        return {"success": True, "message": f"The booking for {entry['what']} is cancelled."}

    def list_extras(self) -> Record:
        data = {"credit": self._inner.credit, "extras": self._inner.extras}
        return {"success": True, "data": data}

    def buy_extra(self, extra_id: str) -> Record:
        extra = find(self._inner.extras, extra_id)
        if extra is None:
            return refuse(f"There is no extra {extra_id}. See list_extras.")
        if extra["bought"]:
            return refuse(f"Extra {extra_id} is already bought.")
        if extra["price"] > self._inner.credit:
            return refuse(f"It costs {extra['price']}; the credit is {self._inner.credit}.")
        self._inner.credit -= extra["price"]
        extra["bought"] = True
        message = f"Bought {extra_id}. The credit left is {self._inner.credit}."
        return {"success": True, "message": message}
