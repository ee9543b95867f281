"""Run every entry of the leaderboard that is not done yet."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache, partial

from ecgrepro import api
from ecgrepro.cli import sweep
from ecgrepro.cli.options import Options
from ecgrepro.config import paths
from ecgrepro.config.settings import Settings
from ecgrepro.data.dataset import Dataset
from ecgrepro.errors import UserError, some
from ecgrepro.evaluation import cache_key, command, leaderboard, machine, runner
from ecgrepro.evaluation.job import Job, floor_jobs
from ecgrepro.evaluation.trial_crashes import require_no_crash
from ecgrepro.evaluation.workers import in_workers
from ecgrepro.report.formatting import decimal, percent, split_name
from ecgrepro.results_api import load_results


@cache
def _dataset(name: str, settings: Settings) -> Dataset:
    return api.load_dataset(name, settings=settings)


@cache
def _jobs(entry: leaderboard.PlannedRun, settings: Settings) -> list[Job]:
    return entry.jobs(_dataset(entry.dataset, settings), settings.cache)


def _run(entry: leaderboard.PlannedRun, settings: Settings, threads: int) -> None:
    what = entry.method, _dataset(entry.dataset, settings), entry.protocol
    settings = settings.in_a_sweep(threads)
    results = api.evaluate(
        *what,
        budget=entry.budget,
        seed=entry.seed,
        variant=entry.variant,
        search=entry.search,
        floors=True,
        settings=settings,
    )
    for each in results:
        if each.method == entry.method:
            figures = f"accuracy {percent(each.metrics.accuracy)}, score {decimal(each.metrics.score)}"
            print(f"{each.method} {each.variant} on {each.dataset}, {split_name(each)}: {figures}", flush=True)
    require_no_crash(results)


_stored = cache(load_results)


def _load(name: str, settings: Settings) -> None:
    _dataset(name, settings)


@dataclass(frozen=True)
class Remaining:
    """An entry that is not done."""

    entry: leaderboard.PlannedRun
    label: str
    seconds: int | None = None
    failure: str | None = None
    """Why it cannot even be planned."""
    published_by_other_code: bool = False

    @classmethod
    def failed(cls, entry: leaderboard.PlannedRun, failure: str) -> Remaining:
        label = f"method={entry.method} dataset={entry.dataset} protocol={entry.protocol} seed={entry.seed}"
        return cls(entry, label, failure=failure)

    def run(self, settings: Settings, threads: int) -> None:
        if self.failure is not None:
            raise UserError(self.failure)
        _run(self.entry, settings, threads)


def _unless_done(
    entry: leaderboard.PlannedRun, settings: Settings, gpu: bool, estimate: bool, skip_published: bool
) -> Remaining | None:
    own = [replace(job, seed=entry.seed) for job in _jobs(replace(entry, seed=0), settings)]
    left = [each for each in own + floor_jobs(own) if not runner.is_done(each, settings)]
    if not left:
        return None
    reports = paths.PUBLISHED.parent
    published = [leaderboard.published_as(each, _stored(reports) if skip_published else []) for each in own]
    if all(published) and cache_key.source(own[0]).digest in {each.digests.source for each in published[0]}:
        return None
    earlier = _stored(reports) + _stored(settings.output) if estimate else []
    times = [leaderboard.estimate(each, earlier, gpu) for each in left if each.method is own[0].method]
    seconds = None if None in times else round(sum(filter(None, times)))
    return Remaining(entry, shlex.join(command.words(own[0])), seconds, published_by_other_code=all(published))


def without_published(remaining: list[Remaining]) -> list[Remaining]:
    """Seeds of other code are not averaged, so a published one is run again if a missing one is to join it."""
    unfinished = {replace(each.entry, seed=0) for each in remaining if not each.published_by_other_code}
    return [each for each in remaining if replace(each.entry, seed=0) in unfinished]


def _remaining(entries: list[leaderboard.PlannedRun], options: Options, gpu: bool) -> Iterator[Remaining]:
    """Readers and protocols may be plugins, so a worker calls them."""
    settings, threads = options.settings, machine.threads(options.settings)
    names = list(dict.fromkeys(entry.dataset for entry in entries))
    loads = in_workers([partial(_load, name, settings) for name in names], 1, threads)
    unreadable = {names[end.number]: sweep.failure_of(end.error) for end in loads if end.error}
    for entry in entries:
        if entry.dataset in unreadable:
            yield Remaining.failed(entry, unreadable[entry.dataset])
            continue
        plan = partial(_unless_done, entry, settings, gpu, options.dry_run, options.skip_published)
        (end,) = in_workers([plan], 1, threads)
        if end.error:
            yield Remaining.failed(entry, sweep.failure_of(end.error))
        elif end.value:
            yield end.value


def run(options: Options) -> None:
    settings = options.settings
    gpu = machine.device(settings.device) != "cpu"
    entries = leaderboard.entries(options.only_names, gpu)
    remaining = without_published(list(_remaining(entries, options, gpu)))
    done = f"done in {settings.output}" + (", or published" if options.skip_published else "")
    print(f"{len(entries) - len(remaining)} of {len(entries)} entries are {done}", flush=True)
    if options.dry_run:
        times = [each.seconds for each in remaining]
        for each, time in zip(remaining, times, strict=True):
            print(f"{'unknown' if time is None else timedelta(seconds=time)!s:>9}  {each.label}")
        total = timedelta(seconds=sum(filter(None, times)))
        unknown = f", plus {times.count(None)} entries never timed on this kind of device" if None in times else ""
        print(f"About {total} remain with jobs=1{unknown}. The estimate scales earlier results' times.")
        if failed := [each.label for each in remaining if each.failure is not None]:
            raise UserError(f"These entries cannot run: {some(failed)}.")
    elif remaining:
        sweep.run([(each.label, partial(each.run, settings)) for each in remaining], settings)
