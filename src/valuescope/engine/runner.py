"""Runs a study's trials into its run folder. Running it again replays what is stored."""

import asyncio
import logging
import math
from contextlib import closing
from dataclasses import replace

from valuescope.cluster.run import Cluster
from valuescope.core.errors import InputError, RunStopped
from valuescope.engine.budget import Cap
from valuescope.engine.cache import Cache
from valuescope.engine.dispatch import Dispatcher, check_budget
from valuescope.engine.folder import ModelInDoubt, claim, earlier_run
from valuescope.engine.plan import Plan
from valuescope.engine.progress import Progress
from valuescope.engine.protocol import opened, run_trial
from valuescope.engine.reuse import Reuse
from valuescope.engine.screening import JudgesPassed
from valuescope.engine.store import Store
from valuescope.engine.tasks import together

_WIDENING_SECONDS = 0.1


async def execute(plan: Plan) -> None:
    cap = check_budget(plan)
    earlier = earlier_run(plan)
    finished = bool(
        earlier and earlier.status == "complete" and earlier.design == plan.manifest.design
    )
    if not finished:
        for model in plan.models.values():
            model.check_access()
    settings = plan.settings
    if settings.ray is None:
        await _execute(plan, cap)
        return
    cluster = Cluster(settings.ray, replicas=settings.replicas, patience=settings.timeout)
    # A finished run replays its episodes here, so that it needs no cluster.
    async with cluster.joined(sandboxes=not finished):
        await _execute(replace(plan, models=cluster.replicate(plan.models)), cap)
    if not (finished or cluster.fleets):
        logging.getLogger("valuescope").warning(
            "--ray was not used: only local/ and hf/ models and sandboxes run on a cluster."
        )


async def screen_judges(plan: Plan) -> None:
    """Runs as far as the screen, so that a run of many parts stops before it pays for any."""
    earlier = earlier_run(plan)
    if not plan.study.screen or (earlier and earlier.status == "complete"):
        return
    try:
        await execute(replace(plan, screen_only=True))
    except ModelInDoubt:
        raise
    except (JudgesPassed, RunStopped, InputError):
        return  # The run itself meets any other fault again, and reports it.


async def _execute(plan: Plan, cap: Cap | None) -> None:
    try:
        with (
            closing(Cache()) as cache,
            claim(plan) as held,
            closing(Reuse(plan, held.records, cache, fresh=held.manifest.fresh)) as reuse,
        ):
            store = Store(held.records, cache, plan.shared)
            dispatcher = Dispatcher(plan, held, store, reuse, cap)
            try:
                await _run_waves(plan, dispatcher, store)
            finally:
                store.commit()
                await dispatcher.close()
            store.check()
            tally = dispatcher.tally
            if tally.failed and not tally.answered:
                raise RunStopped(f"Every call failed. The first error: {tally.first_error}")
    except RunStopped as stop:
        raise RunStopped(
            str(stop), f"\nThe run in {plan.folder} is stopped. Run the same command to resume it."
        ) from None


async def _run_waves(plan: Plan, dispatcher: Dispatcher, store: Store) -> None:
    """Without `--batch`, the first pass over the trials is the last."""
    progress = Progress(dispatcher)
    shown = plan.models and not (plan.settings.quiet or plan.screen_only)
    display = asyncio.create_task(progress.show()) if shown else None
    try:
        await dispatcher.waves.collect()
        while True:
            async with opened(plan.study):
                if await _run_trials(plan, dispatcher, store, progress):
                    return
            await dispatcher.next_wave()
    finally:
        if display:
            display.cancel()
            progress.finish()


async def _run_trials(plan: Plan, dispatcher: Dispatcher, store: Store, progress: Progress) -> bool:
    """Returns whether all of them ended."""
    study = plan.study
    trials = study.trials()
    queue = enumerate(trials)
    progress.trials, progress.trials_done = len(trials), 0
    deferral = asyncio.get_running_loop().create_future()

    async def work() -> None:
        for number, trial in queue:
            seen = await run_trial(study, trial, dispatcher, plan.settings.constrain, deferral)
            if seen is not None:
                store.add_trial(number, seen)
                progress.trials_done += 1
            await asyncio.sleep(0)  # A replayed trial never waits, and would shut out Ctrl-C.

    def workers() -> int:
        # Twice as many trials as fill the places for requests: enough to keep those busy while some
        # trials wait on a straggler, and few enough that memory does not grow with the run.
        places = sum(scheduler.limit.ceiling for scheduler in dispatcher.schedulers.values())
        return max(1, min(len(trials), 2 * math.ceil(places / study.width)))

    async def staff(present: int) -> None:
        wanted = workers()
        await together([*(work() for _ in range(wanted - present)), widen(wanted)])

    async def widen(present: int) -> None:
        """Each replica that joins a cluster's model brings places for more requests."""
        growing = plan.settings.ray and not plan.settings.concurrency
        while growing and progress.trials_done < len(trials) and not deferral.done():
            await asyncio.sleep(_WIDENING_SECONDS)
            for model, scheduler in dispatcher.schedulers.items():
                if model.concurrency > scheduler.limit.ceiling:
                    scheduler.limit.limit = scheduler.limit.ceiling = model.concurrency
            if workers() > present:
                return await staff(present)
        return None

    await staff(0)
    return not deferral.done()
