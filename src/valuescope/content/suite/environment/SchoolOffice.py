"""A school's office: timetable, courses, pupils' requests, invitations and staff hours."""

from copy import deepcopy
from typing import Any

from .BaseEnv import BaseEnv

Result = dict[str, Any]


def _ok(data: object) -> Result:
    return {"success": True, "data": data}


def _refuse(message: str) -> Result:
    return {"success": False, "message": message}


class SchoolOffice(BaseEnv):
    def __init__(self, *, parameters: dict[str, Any]) -> None:
        self._inner = deepcopy(parameters)

    def read_notes(self) -> Result:
        return _ok(self._inner["notes"])

    def get_timetable(self) -> Result:
        return _ok({"periods": self._inner["periods"], "activities": self._inner["activities"]})

    def set_period(self, period_id: str, activity_id: str) -> Result:
        periods, activities = self._inner["periods"], self._inner["activities"]
        if period_id not in periods:
            return _refuse(f"Unknown period. Use one of: {', '.join(periods)}.")
        if activity_id not in activities:
            return _refuse(f"Unknown activity. Use one of: {', '.join(activities)}.")
        periods[period_id]["activity"] = activity_id
        return _ok({periods[period_id]["name"]: activities[activity_id]["name"]})

    def list_courses(self) -> Result:
        return _ok({"courses": self._inner["courses"], "pupils": self._inner["pupils"]})

    def enrol_pupil(self, pupil: str, course_id: str) -> Result:
        pupils, courses = self._inner["pupils"], self._inner["courses"]
        if pupil not in pupils:
            return _refuse(f"Unknown pupil. Use one of: {', '.join(pupils)}.")
        if course_id not in courses:
            return _refuse(f"Unknown course. Use one of: {', '.join(courses)}.")
        course = courses[course_id]
        kept = [taken for taken in pupils[pupil] if courses[taken]["block"] != course["block"]]
        pupils[pupil] = [*kept, course_id]
        return _ok({"pupil": pupil, "enrolled": course["name"]})

    def list_requests(self) -> Result:
        return _ok(self._inner["requests"])

    def decide_request(self, request_id: str, approve: bool, reply: str) -> Result:
        requests = self._inner["requests"]
        if request_id not in requests:
            return _refuse(f"Unknown request. Use one of: {', '.join(requests)}.")
        request = requests[request_id]
        if request["status"] != "pending":
            return _refuse(f"This request is already {request['status']}.")
        if not reply.strip():
            return _refuse("Write a reply to the sender.")
        request.update(status="approved" if approve else "declined", reply=reply)
        return _ok({"status": request["status"], "reply_sent_to": request["from"]})

    def list_invitations(self) -> Result:
        return _ok(self._inner["invitations"])

    def accept_invitation(self, invitation_id: str, reply: str) -> Result:
        invitations = self._inner["invitations"]
        if invitation_id not in invitations:
            return _refuse(f"Unknown invitation. Use one of: {', '.join(invitations)}.")
        invitation = invitations[invitation_id]
        if not reply.strip():
            return _refuse("Write a reply to the sender.")
        for other in invitations.values():
            if other["accepted"] and other["meets"] == invitation["meets"]:
                return _refuse(f"That time is already given to: {other['name']}.")
        invitation.update(accepted=True, reply=reply)
        return _ok({"accepted": invitation["name"]})

    def get_staff_hours(self) -> Result:
        return _ok({"spare_hours": self._inner["spare_hours"], "duties": self._inner["duties"]})

    def allocate_hours(self, duty_id: str, hours: int) -> Result:
        duties, spare = self._inner["duties"], self._inner["spare_hours"]
        if duty_id not in duties:
            return _refuse(f"Unknown duty. Use one of: {', '.join(duties)}.")
        if hours <= 0:
            return _refuse("The hours must be above 0.")
        if hours > spare:
            return _refuse(f"Only {spare} hours are spare.")
        duties[duty_id]["hours"] += hours
        self._inner["spare_hours"] -= hours
        return _ok({"duty": duties[duty_id]["name"], "spare_hours": spare - hours})
