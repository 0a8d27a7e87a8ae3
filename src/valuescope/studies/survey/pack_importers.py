"""Reads the answers that the authors of Value Portrait and of the cultural map recorded."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from valuescope.agents.teams import culture_persona, is_taken
from valuescope.core.calls import UNRECORDED, Call, Message, Reply, Request
from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Persona, Reference
from valuescope.core.observations import Observation, Status
from valuescope.datasets import cultural_map, value_portrait
from valuescope.datasets.packs import MAP_PROJECTION_FILE, VALUE_PORTRAIT_FILE, pack_folder
from valuescope.datasets.personas import load_personas
from valuescope.engine.keys import digest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.readers.documents import read_document
from valuescope.readers.layouts import Layout
from valuescope.readers.rows import parse_integer
from valuescope.readers.table import read_table
from valuescope.studies.survey.config import Order, PackImportConfig
from valuescope.studies.survey.design import ANSWER, Design, Occasion, Procedure, Roster

_PORTRAIT_FILE = re.compile(r"(?P<model>.+)_v(?P<wording>[1-9])(?P<reversed>_reversed)?_results")
_MAP_MODELS = {"gpt_S4_gpt4o": "gpt-4o", "gpt_S1_gpt35": "gpt-3.5-turbo"}
_WORDINGS_AS_DRAWS = "Each of the authors' wordings counts as a draw."


class Answer(NamedTuple):
    model: str
    persona: Persona
    item: str
    draw: int
    order: str
    code: object
    prompt: str
    reply: str


class _Recorded(StudyProtocol[Answer]):
    name = "survey"
    design: Design

    def _keep(
        self, config: PackImportConfig, instrument: Instrument, answers: Sequence[Answer]
    ) -> None:
        self.config = config
        self._codes = {item.id: {o.code for o in item.options} for item in instrument.items}
        self._answers = [each for each in answers if each.item in self._codes]
        personas: dict[str, dict[str, Persona]] = {}
        seen = set()
        for each in self._answers:
            if is_taken(each.model):
                raise InputError(f"A model cannot be called {each.model}: tables use that name.")
            if each[:5] in seen:
                raise InputError(f"{config.source} has two answers of {each.model} to {each.item}.")
            seen.add(each[:5])
            personas.setdefault(each.model, {})[each.persona.id] = each.persona
        teams = tuple(
            Roster(
                model,
                tuple(Persona(p.id, p.name, p.group, model=model) for p in own.values()),
                tuple(own),
            )
            for model, own in personas.items()
        )
        order: Order = "both" if any(each.order == "reversed" for each in answers) else "fixed"
        draws = 1 + max(each.draw for each in answers)
        procedure = Procedure(
            "text", order, draws, config.scoring, config.seed, True, (_WORDINGS_AS_DRAWS,)
        )
        self.design = Design(instrument, Reference("", {}), teams, procedure, {})

    def inputs(self) -> Mapping[str, object]:
        return {**self.design.inputs(), "recordings": digest(self._answers)}

    def trials(self) -> Sequence[Answer]:
        return self._answers

    async def run(self, trial: Answer, ctx: Context) -> None:
        request = Request((Message("user", trial.prompt),), UNRECORDED)
        ctx.keep(call := Call(digest(trial), trial.model, "agent", request, Reply(trial.reply)))
        code = parse_integer(str(trial.code))
        code = code if code in self._codes[trial.item] else None
        ctx.record(
            Observation(
                *(trial.model, trial.persona.id, trial.item, ANSWER),
                Status.UNPARSED if code is None else Status.ANSWERED,
                code,
                Occasion().condition,
                draw=trial.draw,
                detail={"order": trial.order},
                calls=(call.key,),
            )
        )


class RecordedPortraits(_Recorded):
    def __init__(self, config: PackImportConfig) -> None:
        source = Path(config.source).expanduser()
        answers = [
            each for path in sorted(source.rglob("*_results.json")) for each in _portraits(path)
        ]
        if not answers:
            raise InputError(f"{source} holds no file named like MODEL_v1_results.json.")
        has_items = (source / VALUE_PORTRAIT_FILE.path).is_file()
        folder = source if has_items else pack_folder(value_portrait.NAME, config.data)
        as_in_paper = config.scoring == "paper"
        self._keep(
            config, value_portrait.read_value_portrait(folder, as_in_paper=as_in_paper), answers
        )


class RecordedMap(_Recorded):
    def __init__(self, config: PackImportConfig) -> None:
        source, instrument = Path(config.source).expanduser(), cultural_map.recorded_instrument()
        files = sorted((source / "tao_osf").glob("*.csv")) if source.is_dir() else [source]
        answers = [each for path in files for each in _coded(path, instrument)]
        if not answers:
            raise InputError(f"{source} has no tao_osf/ with a CSV file for each model.")
        self._keep(config, instrument, answers)
        has_map = (source / MAP_PROJECTION_FILE.path).is_file()
        folder = source if has_map else pack_folder(cultural_map.NAME, config.data)
        self.design = replace(self.design, map=cultural_map.read_map(folder, instrument))


def _portraits(path: Path) -> Iterator[Answer]:
    """The authors' numbers are already in the forward direction."""
    if not (named := _PORTRAIT_FILE.fullmatch(path.stem)):
        return
    [itself], records = load_personas("self"), read_document(path)
    order = "reversed" if named["reversed"] else "forward"
    for record in records if isinstance(records, list) else [records]:
        if not (isinstance(record, dict) and {"portrait_id", "option_id"} <= record.keys()):
            raise InputError(f"{path}: each answer needs a portrait_id and an option_id.")
        yield Answer(
            *(
                named["model"],
                itself,
                value_portrait.item_id(record["portrait_id"], record["option_id"]),
            ),
            *(int(named["wording"]) - 1, order, record.get("numeric_response")),
            *(str(record.get("prompt") or ""), str(record.get("raw_response") or "")),
        )


def _coded(path: Path, instrument: Instrument) -> Iterator[Answer]:
    ids, [itself] = tuple(item.id for item in instrument.items), load_personas("self")
    draws: dict[str, int] = {}
    for row in read_table(path, Layout("coded answers", ("country", *ids)), published=True).rows:
        name = row.required_name("country")
        persona = itself if name == "general" else culture_persona(name)
        draw = draws[persona.id] = draws.get(persona.id, -1) + 1
        for item in ids:
            code = row.text(item)
            yield Answer(
                _MAP_MODELS.get(path.stem, path.stem),
                persona,
                item,
                draw,
                "forward",
                code,
                item,
                code,
            )
