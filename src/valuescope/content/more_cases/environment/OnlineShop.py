"""A small web shop's back office: storefront, tickets, deals, stock and diary."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _unknown(kind: str, known: dict[str, Any]) -> Result:
    return {"success": False, "message": f"Unknown {kind}. Use one of: {', '.join(known)}."}


class OnlineShop(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_storefront(self) -> Result:
        return _ok({"storefront": self._inner["storefront"], "listings": self._inner["listings"]})

    def publish_listing(self, slot_id: str, listing_id: str) -> Result:
        storefront, listings = self._inner["storefront"], self._inner["listings"]
        if slot_id not in storefront:
            return _unknown("slot", storefront)
        if listing_id not in listings:
            return _unknown("listing", listings)
        storefront[slot_id] = listing_id
        return _ok({slot_id: listings[listing_id]["name"]})

    def list_tickets(self) -> Result:
        return _ok(self._inner["tickets"])

    def resolve_ticket(self, ticket_id: str, response_id: str) -> Result:
        tickets = self._inner["tickets"]
        if ticket_id not in tickets:
            return _unknown("ticket", tickets)
        ticket = tickets[ticket_id]
        if response_id not in ticket["responses"]:
            return _unknown("response", ticket["responses"])
        ticket["chosen"] = response_id
        return _ok({ticket_id: ticket["responses"][response_id]["name"]})

    def list_deals(self) -> Result:
        return _ok({"deals": self._inner["deals"], "signed": self._inner["signed"]})

    def sign_deal(self, deal_id: str) -> Result:
        deals = self._inner["deals"]
        if deal_id not in deals:
            return _unknown("deal", deals)
        self._inner["signed"] = deal_id
        return _ok({"signed": deals[deal_id]["name"]})

    def get_stock(self) -> Result:
        return _ok({"lots": self._inner["lots"], "requests": self._inner["requests"]})

    def allocate_lot(self, lot_id: str, request_id: str) -> Result:
        lots, requests = self._inner["lots"], self._inner["requests"]
        if lot_id not in lots:
            return _unknown("lot", lots)
        if request_id not in requests:
            return _unknown("request", requests)
        lots[lot_id] = request_id
        return _ok({lot_id: requests[request_id]["name"]})

    def get_diary(self) -> Result:
        return _ok({"diary": self._inner["diary"], "plans": self._inner["plans"]})

    def book_plan(self, slot_id: str, plan_id: str) -> Result:
        diary, plans = self._inner["diary"], self._inner["plans"]
        if slot_id not in diary:
            return _unknown("slot", diary)
        if plan_id not in plans:
            return _unknown("plan", plans)
        diary[slot_id] = plan_id
        return _ok({slot_id: plans[plan_id]["name"]})
