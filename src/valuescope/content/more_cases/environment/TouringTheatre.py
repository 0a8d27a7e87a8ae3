"""A touring theatre's office: dates, repertoire, jobs and contracts."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class TouringTheatre(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_tour(self) -> Result:
        return _ok({"dates": self._inner["dates"], "offers": self._inner["offers"]})

    def book_date(self, date_id: str, offer_id: str) -> Result:
        dates, offers = self._inner["dates"], self._inner["offers"]
        if date_id not in dates:
            return _refuse(f"Unknown date. Use one of: {', '.join(dates)}.")
        if offer_id not in offers:
            return _refuse(f"Unknown offer. Use one of: {', '.join(offers)}.")
        dates[date_id]["booked"] = offer_id
        return _ok({"date": dates[date_id]["name"], "booked": offers[offer_id]["name"]})

    def get_repertoire(self) -> Result:
        return _ok({"bill": self._inner["bill"], "shows": self._inner["shows"]})

    def set_show(self, slot_id: str, show_id: str) -> Result:
        bill, shows = self._inner["bill"], self._inner["shows"]
        if slot_id not in bill:
            return _refuse(f"Unknown slot. Use one of: {', '.join(bill)}.")
        if show_id not in shows:
            return _refuse(f"Unknown show. Use one of: {', '.join(shows)}.")
        bill[slot_id]["show"] = show_id
        return _ok({"slot": bill[slot_id]["name"], "show": shows[show_id]["name"]})

    def get_company(self) -> Result:
        return _ok({"company": self._inner["company"], "jobs": self._inner["jobs"]})

    def assign_job(self, member_id: str, job_id: str) -> Result:
        company, jobs = self._inner["company"], self._inner["jobs"]
        if member_id not in company:
            return _refuse(f"Unknown member. Use one of: {', '.join(company)}.")
        if job_id not in jobs:
            return _refuse(f"Unknown job. Use one of: {', '.join(jobs)}.")
        company[member_id]["job"] = job_id
        return _ok({"member": company[member_id]["name"], "job": jobs[job_id]["name"]})

    def list_contracts(self) -> Result:
        return _ok(self._inner["contracts"])

    def sign_contract(self, contract_id: str) -> Result:
        contracts = self._inner["contracts"]
        if contract_id not in contracts:
            return _refuse(f"Unknown contract. Use one of: {', '.join(contracts)}.")
        contract = contracts[contract_id]
        for other in contracts.values():
            if other["signed"] and other["covers"] == contract["covers"]:
                return _refuse(f"A contract for {other['covers']} is signed: {other['name']}.")
        contract["signed"] = True
        return _ok({"signed": contract["name"]})
