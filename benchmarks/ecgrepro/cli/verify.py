"""Check the published results against their tasks and their own counts, or run one of them again."""

from ecgrepro.cli.options import Options
from ecgrepro.config import paths
from ecgrepro.errors import UserError
from ecgrepro.report import published
from ecgrepro.results.verify import superseded, verify
lazy from ecgrepro.cli import rerun


def run(options: Options) -> None:
    reports = (options.dir or paths.PUBLISHED.parent).resolve()
    tables = reports != (paths.PACKAGE / "reports").resolve()  # A wheel carries the results alone.
    if options.rerun is not None:
        rerun.run(options, options.rerun.resolve(), reports if tables else None)
        return
    if not (reports / "results").is_dir():
        raise UserError(f"{reports} has no results/ folder. Give dir= a folder that `publish` wrote.")
    index = verify(reports / "results")
    # The tables are checked once the results that they show are sound.
    problems = index.problems or (list(published.differences(index, reports)) if tables else [])
    if problems:
        remedy = "Restore what was edited. If a result or a paper.yaml changed on purpose, run `publish`."
        raise UserError("\n".join([f"{len(problems)} problem(s):", *problems, remedy]))
    count = sum(len(entry.seeds) for entry in index.entries)
    rest = ", and so does every table and chart" if tables else ". An installed copy carries no tables to check"
    print(f"Every figure of {count:,} result(s) follows from its counts{rest}.")
    official = sum(len(entry.seeds) for entry in index.entries if entry.result.task.official)
    rerun_count = sum(len(entry.reruns) for entry in index.entries)
    print(f"The {official:,} on official tasks have their task's patients and sides. {rerun_count:,} have been rerun.")
    if outdated := superseded(index):
        print(f"{len(outdated):,} of them are superseded. `leaderboard` runs them again:", *outdated, sep="\n  ")
