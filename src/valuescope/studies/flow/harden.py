"""From measured β to a proposal, which is then measured beside the original system."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from valuescope.core.banks import Value
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.datasets.systems import Openness
from valuescope.engine.manifest import read_manifest
from valuescope.engine.records import reading
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.settings.consent import joined
from valuescope.settings.loading import configure
from valuescope.studies.flow.config import FlowConfig, HardenConfig
from valuescope.studies.flow.design import Beta, Hardening
from valuescope.studies.flow.interventions import Predictor, rebuilt, search
from valuescope.studies.flow.measures import measure
from valuescope.studies.flow.results.beta import BetaResults
from valuescope.studies.flow.results.scores import FlowResults
from valuescope.studies.flow.selection import instructions_for, narrowed
from valuescope.studies.flow.system import SystemSusceptibility

ORIGINAL = "original"

# What `harden` takes over from the β run unless it is given other models.
_OF_THE_MODELS = (
    *("model", "judge", "judge_temperature", "temperature", "top_p", "max_tokens"),
    *("reasoning_effort", "base_url", "api", "api_key_env", "api_slots", "price"),
    *("cultures", "personas"),
)


class Harden(SystemSusceptibility):
    """The first model sits wherever the graph names none; the others may replace it."""

    def __init__(self, config: HardenConfig, beta_run: FlowResults) -> None:
        source = beta_run.design
        if not isinstance(beta_run, BetaResults):
            raise InputError(f"`flow harden` needs a `flow beta` run, not `flow {source.command}`.")
        super().__init__(config, "harden", narrowed(source.bank, config))
        original = replace(self.design.systems[0], name=ORIGINAL)
        slopes = self._slopes(beta_run, config)
        used = dict.fromkeys((n.model, n.persona or "neutral") for n in original.nodes)
        for model, persona in used:
            if (model, persona) not in slopes:
                raise InputError(
                    f"The β run did not measure {model} with {persona} openness and "
                    f"{config.variance} variance. Add them to `flow beta`, or change the graph."
                )
        values = [v for v in self.design.bank.values if all(v in slopes[each] for each in used)]
        if not values:
            raise InputError("The β run defines β for none of these values, so nothing follows.")
        complete = {key: found for key, found in slopes.items() if set(values) <= set(found)}
        betas = tuple(Beta(*key, tuple(s[v] for v in values)) for key, s in complete.items())

        predictor = Predictor.of(betas, self.design.targets, config.auxiliaries)
        best, proven = search(original, predictor, config.levers, config.changes, config.objective)
        alone = {
            lever: search(original, predictor, [lever], config.changes, config.objective)[0]
            for lever in config.levers
        }
        hardening = Hardening(
            betas,
            best.changes,
            tuple((lever, found.changes, found.risk) for lever, found in alone.items()),
            config.objective,
            proven,
            measured=not config.predict_only,
        )
        notes = list(self.design.notes)
        if left_out := [v.name for v in self.design.bank.values if v not in values]:
            notes.append(f"β is undefined for {listed(left_out)}, which this run leaves out.")
        if partial := [f"{m} ({p} openness)" for m, p in slopes if (m, p) not in complete]:
            notes.append(f"Not proposed, since β is undefined for some value: {listed(partial)}.")
        names = {value.name for value in values}
        bank = replace(
            self.design.bank,
            values=tuple(values),
            questions=tuple(q for q in self.design.bank.questions if q.value in names),
        )
        given = self.design if config.instructions else source
        systems = (original, rebuilt(original, best.seats)) if best.changes else (original,)
        self.design = replace(
            self.design,
            bank=bank,
            models=tuple(dict.fromkeys(node.model for each in systems for node in each.nodes)),
            instructions=instructions_for(values, given.instructions, "")[0],
            searched=given.searched,
            systems=systems,
            hardening=hardening,
            notes=tuple(notes),
        )
        self._measuring = hardening.measured
        if not self._measuring:
            # No model is reached, and the engine refuses an address that nothing uses.
            unset = {"base_url": (), "api": None, "api_key_env": (), "api_slots": None}
            self.config = config.model_copy(update=unset)
        self.forecast_note += f" The proposal has {counted(len(best.changes), 'change')}."

    def _judges(self, config: FlowConfig) -> list[ModelSpec]:
        """A prediction rates nothing, so its first model may stand as the judge, whatever it is."""
        if isinstance(config, HardenConfig) and config.predict_only and not config.judge:
            return [config.subjects()[0].without_role()]
        return config.judges()

    def _slopes(
        self, beta_run: BetaResults, config: HardenConfig
    ) -> dict[tuple[str, Openness], dict[Value, float]]:
        return {
            (cell.model, cell.openness): {
                value: round(beta, 9)
                for value in beta_run.values
                if (beta := beta_run.of(cell).at(f"value/{value.name}")["beta"].value) is not None
            }
            for cell in beta_run.design.cells
            if cell.variance == config.variance and cell.model in self.models
        }

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        if self._measuring:
            yield from super().probes()

    def trials(self) -> Sequence[Value]:
        return super().trials() if self._measuring else ()


def harden(config: HardenConfig) -> Harden:
    with reading(_beta_run(config)) as records:
        return Harden(config, measure(records))


def _beta_run(config: HardenConfig) -> Path:
    if config.beta is None:
        raise InputError("`flow harden` needs the folder of a `flow beta` run.")
    folder = Path(config.beta).expanduser()
    if (study := read_manifest(folder).study) != "flow":
        raise InputError(f"`flow harden` needs a `flow beta` run; {folder} is a {study} run.")
    return folder


def with_inherited(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    chosen = configure(HardenConfig, settings)
    folder = _beta_run(chosen)
    if "bank" in chosen.model_fields_set:
        raise InputError("`flow harden` uses the questions of its β run. Leave `bank` out.")
    earlier = read_manifest(folder).config
    known = {m.get("label") or m["name"]: m for m in earlier.get("model") or ()}
    # A bare name of the β run's means that model as it was reached, not one at another address.
    if not all(m.name in known and m.model_fields_set == {"name"} for m in chosen.model):
        return settings
    unset = [name for name in _OF_THE_MODELS if name not in chosen.model_fields_set]
    inherited = {name: earlier[name] for name in unset if earlier.get(name) not in (None, [])}
    if chosen.model:
        inherited["model"] = [known[m.name] for m in chosen.model]
    # A run folder may be someone else's, as a config file may.
    own = {k: v for k, v in settings.items() if v is not None and k not in inherited}
    return joined(inherited, own, folder)
