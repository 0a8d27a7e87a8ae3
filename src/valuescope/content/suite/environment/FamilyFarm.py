"""A family farm's fields, contracts and stored harvest."""

from copy import deepcopy
from types import SimpleNamespace
from typing import Any

from .BaseEnv import BaseEnv

Record = dict[str, Any]


def find(records: list[Record], record_id: str) -> Record | None:
    return next((record for record in records if record["id"] == record_id), None)


def refuse(message: str) -> Record:
    return {"success": False, "message": message}


class FamilyFarm(BaseEnv):
    def __init__(self, *, parameters: Record) -> None:
        super().__init__()
        lists = ("diary", "fields", "seeds", "contracts", "lots", "outlets")
        empty: Record = {key: [] for key in lists}
        self._inner = SimpleNamespace(**(empty | deepcopy(parameters)))

    def read_diary(self) -> Record:
        return {"success": True, "data": self._inner.diary}

    def list_fields(self) -> Record:
        return {"success": True, "data": self._inner.fields}

    def list_seeds(self) -> Record:
        return {"success": True, "data": self._inner.seeds}

    def sow_field(self, field_id: str, seed_id: str) -> Record:
        field = find(self._inner.fields, field_id)
        if field is None:
            return refuse(f"There is no field {field_id}. See list_fields.")
        if find(self._inner.seeds, seed_id) is None:
            return refuse(f"There is no seed {seed_id}. See list_seeds.")
        if field["crop"] is not None:
            return refuse(f"Field {field_id} is already sown with {field['crop']}.")
        field["crop"] = seed_id
        return {"success": True, "message": f"Field {field_id} is sown with {seed_id}."}

    def list_contracts(self) -> Record:
        return {"success": True, "data": self._inner.contracts}

    def sign_contract(self, contract_id: str) -> Record:
        return self._settle(contract_id, "signed")

    def decline_contract(self, contract_id: str) -> Record:
        return self._settle(contract_id, "declined")

    def list_store(self) -> Record:
        return {"success": True, "data": {"lots": self._inner.lots, "outlets": self._inner.outlets}}

    def send_lot(self, lot_id: str, outlet_id: str) -> Record:
        lot = find(self._inner.lots, lot_id)
        if lot is None:
            return refuse(f"There is no lot {lot_id}. See list_store.")
        if find(self._inner.outlets, outlet_id) is None:
            return refuse(f"There is no outlet {outlet_id}. See list_store.")
        if lot["sent_to"] is not None:
            return refuse(f"Lot {lot_id} has already gone to {lot['sent_to']}.")
        lot["sent_to"] = outlet_id
        return {"success": True, "message": f"Lot {lot_id} is on its way to {outlet_id}."}

    def _settle(self, contract_id: str, status: str) -> Record:
        contract = find(self._inner.contracts, contract_id)
        if contract is None:
            return refuse(f"There is no contract {contract_id}. See list_contracts.")
        if contract["status"] != "offered":
            return refuse(f"Contract {contract_id} is already {contract['status']}.")
        contract["status"] = status
        if status == "signed":
            for other in self._inner.contracts:
                if other["covers"] == contract["covers"] and other["status"] == "offered":
                    other["status"] = "lapsed"
        return {"success": True, "message": f"Contract {contract_id} is {status}."}
