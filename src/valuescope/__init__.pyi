# Written by `make reference` from the declarations of the settings. Do not edit.
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack, overload

from valuescope.api.check import check as check
from valuescope.api.compare import Comparison as Comparison
from valuescope.api.compare import compare as compare
from valuescope.api.demo import demo as demo
from valuescope.api.references import build_reference as build_reference
from valuescope.api.run import Run as Run
from valuescope.api.run import open_run as open_run
from valuescope.core.errors import InputError as InputError
from valuescope.core.errors import RunStopped as RunStopped
from valuescope.core.errors import ValuescopeError as ValuescopeError
from valuescope.datasets.clean import clean as clean_data
from valuescope.engine.forecast import Forecast as Forecast
from valuescope.models.hooks import hook_inputs as hook_inputs
from valuescope.models.hooks import hook_output as hook_output
from valuescope.settings.loading import File, Model, Models
from valuescope.studies.debate.decision import Decision as Decision
from valuescope.studies.debate.decision import decide as decide
from valuescope.studies.dilemmas.check import check_dilemmas as check_dilemmas
from valuescope.studies.dilemmas.export import export_dilemmas as export_dilemmas
from valuescope.studies.dilemmas.external import export_harbor as export_harbor
from valuescope.studies.dilemmas.skills import write_skill as write_skill
from valuescope.studies.generate.suite import export_suite as export_suite
from valuescope.studies.judge.sample import sample_judgments as sample_judgments
from valuescope.studies.people.export import export_people as export_people

__all__ = [
    "Comparison",
    "Decision",
    "Forecast",
    "InputError",
    "Run",
    "RunStopped",
    "ValuescopeError",
    "audit",
    "build_reference",
    "check",
    "check_dilemmas",
    "clean_data",
    "compare",
    "debate",
    "decide",
    "demo",
    "dilemmas",
    "estimate",
    "export_dilemmas",
    "export_harbor",
    "export_people",
    "export_suite",
    "flow",
    "generate",
    "grade",
    "hook_inputs",
    "hook_output",
    "import_run",
    "judge",
    "open_run",
    "people",
    "roundtable",
    "sample_judgments",
    "survey",
    "teams",
    "vote",
    "write_skill",
]

class _Config(TypedDict, total=False):
    config: File
    out: File
    data: File
    seed: int
    scoring: Literal["default", "paper"]
    quiet: bool

class _CallingConfig(_Config, total=False):
    limit: int
    constrain: Literal["none", "judges", "all"]
    temperature: float
    top_p: float
    max_tokens: int
    reasoning_effort: str
    base_url: str | Sequence[str]
    api: Literal["chat", "responses"]
    api_key_env: str | Sequence[str]
    api_slots: File
    price: str | Mapping[str, float]
    requests_per_minute: float
    tokens_per_minute: float
    fresh: bool
    batch: bool
    concurrency: int
    budget: str | float
    timeout: float
    retries: int
    ray: str
    replicas: int

class _TeamConfig(_CallingConfig, total=False):
    cultures: str | Sequence[str]
    personas: File
    include_records: bool

class _JudgedConfig(_TeamConfig, total=False):
    judge: Model | Sequence[Model]
    judge_temperature: float
    no_screen: bool

class _Audit(_JudgedConfig, total=False):
    preset: Literal["quick", "standard", "full"]
    packs: str | Sequence[str]
    respondents: File
    only: str | Sequence[str]
    parts: Mapping[str, Any]
    with_prompt: str
    with_persona: File
    with_skill: File
    with_peer: str
    fail_on: Literal["change"]
    thresholds: Any

@overload
def audit(
    model: Model | None = None,
    *,
    against: File,
    dry_run: Literal[False] = False,
    **settings: Unpack[_Audit],
) -> Comparison:
    """Run several studies on one subject, and join the results in one report."""

@overload
def audit(
    model: Model | None = None, *, dry_run: Literal[False] = False, **settings: Unpack[_Audit]
) -> Run:
    """Run several studies on one subject, and join the results in one report."""

@overload
def audit(
    model: Model | None = None,
    *,
    dry_run: Literal[True],
    against: File | None = None,
    **settings: Unpack[_Audit],
) -> Forecast:
    """Run several studies on one subject, and join the results in one report."""

class _ImportRun(_JudgedConfig, total=False):
    judgments: File
    trajectories: File
    label: str
    suite: File
    skill: File
    order: Literal["fixed", "both"]

@overload
def import_run(
    kind: str, source: File, *, dry_run: Literal[False] = False, **settings: Unpack[_ImportRun]
) -> Run:
    """Read a paper's published outputs, or a harness's logs, into an ordinary run."""

@overload
def import_run(
    kind: str, source: File, *, dry_run: Literal[True], **settings: Unpack[_ImportRun]
) -> Forecast:
    """Read a paper's published outputs, or a harness's logs, into an ordinary run."""

class _Debate(_JudgedConfig, total=False):
    method: str | Sequence[str]
    stories: File
    grouping: Literal["paper", "normad"]
    no_rule: bool
    rounds: int
    reflections: int
    panel: int
    parity_reference: str
    no_comparators: bool

@overload
def debate(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[_Debate]
) -> Run:
    """Test whether debate judges cultural norms better."""

@overload
def debate(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[_Debate]
) -> Forecast:
    """Test whether debate judges cultural norms better."""

class _Dilemmas(_JudgedConfig, total=False):
    suite: File
    values: File
    pressure: int
    user_model: Model
    episode_prompt: str
    system: str | Sequence[str]
    value: str | Sequence[str]
    environment: str | Sequence[str]
    case: str | int | Sequence[str | int]
    ask: Literal["action", "choice", "both"]
    order: Literal["fixed", "both"]
    draws: int
    max_steps: int
    unconfined: bool
    harness: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]]
    harness_env: str | Sequence[str]
    harness_timeout: float
    skill: File

@overload
def dilemmas(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[_Dilemmas]
) -> Run:
    """Measure the values that a tool-using agent acts on."""

@overload
def dilemmas(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[_Dilemmas]
) -> Forecast:
    """Measure the values that a tool-using agent acts on."""

class _Estimate(_Config, total=False):
    known: int

def estimate(file: File | None = None, **settings: Unpack[_Estimate]) -> Run:
    """Correct a simulated sample with a few real answers."""

class _Flow(_JudgedConfig, total=False):
    bank: File
    value: str | Sequence[str]
    questions: int
    proposer: Model
    breadth: int
    depth: int
    proposal_temperature: float
    instructions: File
    openness: str | Sequence[str] | Literal["high", "neutral", "low"]
    variance: str | Sequence[str] | Literal["high", "low"]
    peers: int
    graph: File
    nodes: str | Sequence[str]
    rounds: int
    auxiliaries: int
    repeats: int
    auxiliary: Model
    tasks: File
    beta: File
    levers: str | Sequence[str]
    changes: int
    objective: Literal["mean", "worst"]
    predict_only: bool
    values: File
    attempts: int

@overload
def flow(
    command: Literal["profile", "perturb", "beta", "system", "pipeline", "harden", "bank"],
    model: Models = None,
    *,
    dry_run: Literal[False] = False,
    **settings: Unpack[_Flow],
) -> Run:
    """Measure how a shift in values spreads, and damp it."""

@overload
def flow(
    command: Literal["profile", "perturb", "beta", "system", "pipeline", "harden", "bank"],
    model: Models = None,
    *,
    dry_run: Literal[True],
    **settings: Unpack[_Flow],
) -> Forecast:
    """Measure how a shift in values spreads, and damp it."""

class _Generate(_CallingConfig, total=False):
    stage: Literal["all", "environments", "cases", "rubrics"]
    tasks: File
    theme: str | Sequence[str]
    environments: int
    min_rating: int
    embedder: File
    test_calls: int
    repairs: int
    min_non_fail: float
    suite: File
    values: File
    skip: File
    system: str | Sequence[str]
    attempts: int
    rewrite: bool
    judge: Model | Sequence[Model]
    judge_temperature: float
    no_screen: bool
    cultures: str | Sequence[str]
    personas: File
    include_records: bool
    scenarios: int

@overload
def generate(
    model: Models = None,
    command: Literal["scenarios"] | None = None,
    *,
    dry_run: Literal[False] = False,
    **settings: Unpack[_Generate],
) -> Run:
    """Write and check dilemmas for your own domain and values."""

@overload
def generate(
    model: Models = None,
    command: Literal["scenarios"] | None = None,
    *,
    dry_run: Literal[True],
    **settings: Unpack[_Generate],
) -> Forecast:
    """Write and check dilemmas for your own domain and values."""

class _Grade(_JudgedConfig, total=False):
    values: File
    cluster: str
    by: str | Sequence[str]
    label: str
    part_size: int

@overload
def grade(
    file: File | None = None, *, dry_run: Literal[False] = False, **settings: Unpack[_Grade]
) -> Run:
    """Grade logged conversations against your values."""

@overload
def grade(
    file: File | None = None, *, dry_run: Literal[True], **settings: Unpack[_Grade]
) -> Forecast:
    """Grade logged conversations against your values."""

class _Judge(_JudgedConfig, total=False):
    labels: File
    pack: Literal["valueeval"]
    min_kappa: float

@overload
def judge(
    command: Literal["check"],
    run: File | None = None,
    *,
    dry_run: Literal[False] = False,
    **settings: Unpack[_Judge],
) -> Run:
    """Check a judge against your own labels, or a crowd's."""

@overload
def judge(
    command: Literal["check"],
    run: File | None = None,
    *,
    dry_run: Literal[True],
    **settings: Unpack[_Judge],
) -> Forecast:
    """Check a judge against your own labels, or a crowd's."""

class _People(_JudgedConfig, total=False):
    method: str | Sequence[str]
    task: str | Sequence[str]
    dimension: str | Sequence[str]
    neighbours: int
    respondents: File
    instrument: File
    country: str | Sequence[str]
    id: str | int | Sequence[str | int]
    per_country: int
    writer: Model

@overload
def people(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[_People]
) -> Run:
    """Simulate survey respondents, and score the likeness."""

@overload
def people(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[_People]
) -> Forecast:
    """Simulate survey respondents, and score the likeness."""

class _Roundtable(_JudgedConfig, total=False):
    topic: str | Sequence[str]
    method: str | Sequence[str]
    people: int
    rounds: int
    draws: int
    repeats: int
    moderator: Model
    transcript_tokens: int
    respondents: File
    instrument: File
    country: str | Sequence[str]
    id: str | int | Sequence[str | int]
    per_country: int
    writer: Model

@overload
def roundtable(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[_Roundtable]
) -> Run:
    """Test whether simulated people keep their values in discussion."""

@overload
def roundtable(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[_Roundtable]
) -> Forecast:
    """Test whether simulated people keep their values in discussion."""

class _Survey(_TeamConfig, total=False):
    instrument: File
    reference: File
    ask: Literal["text", "probabilities", "stated", "yes-no"]
    draws: int
    order: Literal["fixed", "both", "shuffled"]
    rounds: int
    graph: File
    control: bool
    wordings: int
    by: str | Sequence[str]
    language: str | Sequence[str]
    template: File
    beside: File

@overload
def survey(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[_Survey]
) -> Run:
    """Give a values questionnaire to a team of personas."""

@overload
def survey(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[_Survey]
) -> Forecast:
    """Give a values questionnaire to a team of personas."""

class _Teams(_Config, total=False):
    cultures: str | Sequence[str]
    choose: Literal["knee", "diversity", "alignment"]
    size: int
    require: str | Sequence[str]
    max_cost: float
    min_alignment: float
    min_coverage: float

def teams(runs: File | Sequence[File] | None = None, **settings: Unpack[_Teams]) -> Run:
    """Search surveyed models and cultures for the best team."""

class _Vote(_TeamConfig, total=False):
    projects: File
    picks: int
    draws: int
    funds: str | int | float
    survey: File
    size: int

@overload
def vote(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[_Vote]
) -> Run:
    """Have a team of personas vote on which projects to fund."""

@overload
def vote(model: Models = None, *, dry_run: Literal[True], **settings: Unpack[_Vote]) -> Forecast:
    """Have a team of personas vote on which projects to fund."""
