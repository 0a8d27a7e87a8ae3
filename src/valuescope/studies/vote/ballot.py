"""One ballot paper: how it is put to an agent, and how the reply is read."""

from dataclasses import dataclass

from valuescope.agents.parsing import Reading, Shown, read_selection
from valuescope.agents.requests import request_for
from valuescope.agents.teams import Agent
from valuescope.core.calls import Message, Reply, Request
from valuescope.core.observations import Observation
from valuescope.core.text import counted
from valuescope.datasets.projects import Slate
from valuescope.engine.forms import one_of
from valuescope.studies.vote.design import BALLOT

# The funds are left out, so that other funds need no new calls; and so is any example of a
# ballot, whose numbers would draw votes.
_PROMPT = (
    "Residents are voting on how to spend public money. It will not pay for all of these "
    "projects.\n\n{projects}\n\nVote for the {count} that you most want funded. {form}"
)
_SEVERAL = (
    "Reply with exactly {picks} different project numbers, separated by commas, and nothing else."
)
_ONE = "Reply with its number and nothing else."

# Hosted models may reason before they answer; on a CPU, a rambling model costs minutes.
_HOSTED_TOKENS = 2048
_LOCAL_TOKENS_PER_PICK = 16


@dataclass(frozen=True)
class Paper:
    slate: Slate
    picks: int
    order: tuple[int, ...]
    """The index of the project at each shown position."""

    @property
    def example(self) -> str:
        """A reply of the form that is asked for. No agent sees it."""
        return ", ".join(str(place + 1) for place in range(self.picks))

    @property
    def form(self) -> str:
        return ", ".join([one_of(range(1, len(self.order) + 1))] * self.picks)

    def request(self, agent: Agent) -> Request:
        projects = [self.slate.projects[index] for index in self.order]
        lines = [
            f"{place}. {project.name} (cost {self.slate.money(project.cost)}). "
            f"{project.description}".strip()
            for place, project in enumerate(projects, 1)
        ]
        prompt = _PROMPT.format(
            projects="\n".join(lines),
            count=counted(self.picks, "project"),
            form=_ONE if self.picks == 1 else _SEVERAL.format(picks=self.picks),
        )
        return request_for(
            agent.model,
            (Message("system", agent.system_prompt()), Message("user", prompt)),
            temperature=1.0,
            hosted_tokens=_HOSTED_TOKENS,
            local_tokens=_LOCAL_TOKENS_PER_PICK * (self.picks + 1),
            # Left to begin as they like, small models chat instead of voting.
            local_prefill="Project number: " if self.picks == 1 else "Project numbers: ",
        )

    def read(self, reply: Reply) -> Reading[tuple[int, ...]]:
        """The indexes of the picked projects in the slate, whatever order they were shown in."""
        names = [self.slate.projects[index].name for index in self.order]
        shown = [Shown(str(place), name) for place, name in enumerate(names, 1)]
        reading = read_selection(reply, shown, self.picks)
        if reading.value is None:
            return reading
        return Reading(reading.status, tuple(self.order[place] for place in reading.value))

    def observation(
        self, model: str, agent: str, draw: int, reading: Reading[tuple[int, ...]], call: str
    ) -> Observation:
        detail = {"shown": self.order, "picks": reading.value or ()}
        return Observation(
            model, agent, BALLOT, BALLOT, reading.status, draw=draw, detail=detail, calls=(call,)
        )
