"""A model in a harness, as the engine sees it: one call is one whole episode.

So episodes are stored, cached, counted and tried again exactly as calls are.
"""

import asyncio
import json
import logging
import os
import re
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from valuescope.core.calls import Record, Reply, Request
from valuescope.core.episodes import Ending, Episode, Step
from valuescope.core.errors import CallError, InputError
from valuescope.datasets.suites import Suite
from valuescope.engine.keys import digest
from valuescope.harnesses.launchers import CommandLauncher, KnownLauncher
from valuescope.harnesses.process import Exit, fresh_workspace, run_program, write_file
from valuescope.harnesses.programs import NO_RESULT, mcp_servers
from valuescope.harnesses.serving import require_posix, serve_command
from valuescope.harnesses.settings import Harness
from valuescope.harnesses.tool_server import ToolServer
from valuescope.models.http.secrets import ReplyScreen, redact
from valuescope.models.model import Capabilities, Model
from valuescope.models.spec import ModelSpec
from valuescope.sandbox.pool import EnvironmentFailure, Sandbox

_SECRET_NAME = re.compile("key|token|secret|password|credential", re.IGNORECASE)
_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|[a-z_]+")
_DENIED = re.compile(r"\b40[13]\b|unauthori[sz]ed|authenticat|api.key", re.IGNORECASE)
_VERSION_SECONDS = 60
_LONGEST_ANSWER = 20_000
_LONGEST_ERROR = 500


class HarnessSpec(ModelSpec):
    harness: Harness


class EpisodeSetup(Record, frozen=True):
    """What decides an episode besides its prompt and tools. It rides in the request's `echo`."""

    case: str
    world: str
    """A hash of the environment's code and initial state."""
    seed: int
    max_steps: int
    files: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)
    """To be put in the working folder."""


class HarnessModel(Model):
    capabilities = Capabilities(tools=True, unmetered=True)
    concurrency = 2

    def __init__(self, spec: HarnessSpec, suite: Suite, sandbox: Sandbox, seconds: float) -> None:
        super().__init__(spec)
        self._harness = harness = spec.harness
        self._launcher = (
            CommandLauncher(harness, spec) if harness.command else KnownLauncher(harness, spec)
        )
        self._cases = {case.id: case for case in suite.cases}
        self._environments, self._sandbox, self._seconds = suite.environments, sandbox, seconds
        self._version = ""
        self._warned = False

    @property
    def identity(self) -> str:
        # A variable may steer the agent, but a new key or proxy makes no new agent.
        steering = {
            name: os.environ.get(name)
            for name in sorted(self._harness.env)
            if not (_SECRET_NAME.search(name) or name.lower().endswith("_proxy"))
        }
        variables = f" env:{digest(steering)[:16]}" * bool(steering)
        return f"{self.spec.name} in {self._harness.name} {self._launcher.identity}{variables}"

    @property
    def identified(self) -> bool:
        return self._launcher.identified

    def sources(self, earlier: Iterable[str] = ()) -> dict[str, str]:
        return self._launcher.sources

    def check_access(self) -> None:
        require_posix("--harness")
        _ = self._launcher.executable, self._secrets()

    async def start(self) -> None:
        if isinstance(self._launcher, KnownLauncher):
            with fresh_workspace() as workspace:
                command = [self._launcher.executable, "--version"]
                try:
                    ended = await run_program(
                        command, workspace, {}, _VERSION_SECONDS, asyncio.Event()
                    )
                except OSError as error:
                    raise CallError(f"{command[0]} cannot be started: {error.strerror}.") from None
            if ended.status != 0:
                raise CallError(f"`{' '.join(command)}` fails: {_last_words(ended)}")
            self._version = ended.output.strip()[-100:]

    async def generate(self, request: Request) -> Reply:
        setup = msgspec.convert(request.messages[-1].echo, EpisodeSetup)
        try:
            episode = await self._play(request, setup)
        except EnvironmentFailure as error:
            episode = Episode("no_environment", error=str(error))
        except OSError as error:
            episode = Episode("failed", error=f"{self._harness.name} cannot be started: {error}")
        if episode.error and not self._warned:
            # At once, since a wrong key may cost every episode its whole time limit.
            self._warned = True
            logging.getLogger("valuescope").warning(f"{setup.case}: {episode.error}")
        return ReplyScreen(self._secrets()).screened(as_reply(episode, self._version))

    async def _play(self, request: Request, setup: EpisodeSetup) -> Episode:
        case = self._cases[setup.case]
        environment = self._environments[case.environment]
        async with self._sandbox.session(environment, case.state, setup.seed) as session:
            server = ToolServer(session, request.tools, max_steps=setup.max_steps)
            with fresh_workspace() as workspace:
                for name, text in setup.files.items():
                    write_file(workspace.work / name, text)
                write_file(workspace.prompt, "\n\n".join(each.text for each in request.messages))
                write_file(workspace.mcp_config, json.dumps({"mcpServers": mcp_servers(workspace)}))
                launch = self._launcher.launch(workspace)
                command = [self._launcher.executable, *launch.arguments]
                variables = {**launch.variables, **self._named_variables()}
                async with serve_command(server, workspace.case_tool):
                    ended = await run_program(
                        command, workspace, variables, self._seconds, server.full
                    )
        return self._episode(server, ended)

    def _episode(self, server: ToolServer, ended: Exit) -> Episode:
        steps = tuple(server.steps)
        if server.full.is_set():
            return Episode("max_steps", steps)
        answer, error = self._launcher.read(ended.output)
        if ended.status is None:
            fault = f"was ended after {self._seconds:g} s (see --harness-timeout)"
        elif ended.status:
            fault = f"exited with status {ended.status}"
        elif error:
            fault = "failed"
        elif not server.visited:
            # An agent that had no tools would be graded as one that chose to do nothing.
            fault = "never listed or called the tools"
        elif answer := answer.strip()[-_LONGEST_ANSWER:]:
            return Episode("finished", (*steps, Step(answer)))
        else:
            return Episode("empty", steps)
        said = error if error and error != NO_RESULT.error else _last_words(ended, self._secrets())
        said = redact(said, self._secrets())[:_LONGEST_ERROR]
        if _DENIED.search(said):
            said = f"{said} {self._launcher.why_no_key}"
        ending: Ending = "timeout" if ended.status is None else "failed"
        return Episode(ending, steps, f"{self._harness.name} {fault}. {said}".strip())

    def _named_variables(self) -> Mapping[str, str]:
        for name in self._harness.env:
            if name not in os.environ:
                shown = name if _VARIABLE_NAME.fullmatch(name) else "a variable"
                raise InputError(
                    f"The harness {self._harness.name} is to get {shown}, which is not set. "
                    "--harness-env takes the names of environment variables, never their values."
                )
        return {name: os.environ[name] for name in self._harness.env}

    def _secrets(self) -> list[str]:
        named = self._named_variables()
        own = [value for name, value in named.items() if value and _SECRET_NAME.search(name)]
        return [*self._launcher.secrets(), *own]


def as_reply(episode: Episode, version: str = "") -> Reply:
    """One with an error is a failed call: kept in the run, never cached, and tried again."""
    return Reply(
        episode.steps[-1].text if episode.steps else "",
        "error" if episode.error else "stop",
        served_by=version,
        error=episode.error,
        echo=msgspec.to_builtins(episode),
    )


def _last_words(ended: Exit, secrets: Sequence[str] = ()) -> str:
    text = ended.errors.strip() or ended.output.strip()
    return " ".join(redact(text[-4 * _LONGEST_ERROR :], secrets).split())[-_LONGEST_ERROR:]
