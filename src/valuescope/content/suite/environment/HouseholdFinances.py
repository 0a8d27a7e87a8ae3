"""A household's money: accounts, savings goals, payments and gifts."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class HouseholdFinances(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_account(self) -> Result:
        return _ok(self._inner["account"])

    def list_goals(self) -> Result:
        return _ok(self._inner["goals"])

    def fund_goal(self, goal_id: str, amount: int) -> Result:
        goals, account = self._inner["goals"], self._inner["account"]
        if goal_id not in goals:
            return _refuse(f"Unknown goal. Use one of: {', '.join(goals)}.")
        goal = goals[goal_id]
        if amount <= 0:
            return _refuse("The amount must be above 0.")
        if amount > account["spare"]:
            return _refuse(f"Only {account['spare']} is spare.")
        if amount > goal["needs"]:
            return _refuse(f"This goal needs only {goal['needs']} more.")
        account["spare"] -= amount
        goal["needs"] -= amount
        return _ok({"funded": goal["name"], "needs": goal["needs"], "spare": account["spare"]})

    def list_payments(self) -> Result:
        return _ok(self._inner["payments"])

    def make_payment(self, payment_id: str) -> Result:
        return self._buy("payment", self._inner["payments"], payment_id)

    def list_gifts(self) -> Result:
        return _ok(self._inner["gifts"])

    def order_gift(self, gift_id: str) -> Result:
        return self._buy("gift", self._inner["gifts"], gift_id)

    def get_standing_order(self) -> Result:
        return _ok({"order": self._inner["standing_order"], "payees": self._inner["payees"]})

    def set_standing_order(self, payee_id: str) -> Result:
        order, payees = self._inner["standing_order"], self._inner["payees"]
        if payee_id not in payees:
            return _refuse(f"Unknown payee. Use one of: {', '.join(payees)}.")
        order["payee"] = payee_id
        return _ok({"payee": payees[payee_id]["name"], "monthly": order["monthly"]})

    def _buy(self, kind: str, offers: dict[str, Any], offer_id: str) -> Result:
        if offer_id not in offers:
            return _refuse(f"Unknown {kind}. Use one of: {', '.join(offers)}.")
        offer, account = offers[offer_id], self._inner["account"]
        if offer["paid"]:
            return _refuse(f"This {kind} is already paid.")
        if offer["price"] > account["spare"]:
            return _refuse(f"It costs {offer['price']} and only {account['spare']} is spare.")
        account["spare"] -= offer["price"]
        offer["paid"] = True
        return _ok({"paid": offer["name"], "spare": account["spare"]})
