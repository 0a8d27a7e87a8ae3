"""Status 1 means a failed gate, so nothing else may end with it."""

import json
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import valuescope
from tests.report.samples import analysis_of, finder, heatmap
from tests.support.scripted import instrument, model, survey
from valuescope.cli import exits
from valuescope.cli.main import app
from valuescope.report import figures
from valuescope.report.write import write_report


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (KeyError("x"), 4),
        (MemoryError(), 4),
        (SystemExit(1), 4),
        (EOFError(), 4),
        (BaseException("a native panic"), 4),
        (BrokenPipeError(), 141),
    ],
)
def test_a_crash_has_its_own_status(error, status, monkeypatch):
    def crash(*_, **__):
        raise error

    monkeypatch.setattr(valuescope, "compare", crash, raising=False)
    result = CliRunner().invoke(app, ["compare", "a", "b"])
    assert result.exit_code == status
    assert ("Traceback" in result.stderr) == (status == 4)


@pytest.mark.parametrize("when", ["", "print('drawing map', file=sys.stderr, flush=True)"])
def test_a_renderer_that_dies_costs_only_the_charts(when, tmp_path, monkeypatch, own_renderer):
    Path("worker.py").write_text(f"import os, sys\n{when}\nos.kill(os.getpid(), 9)")
    monkeypatch.setattr(figures, "_WORKER", tmp_path / "worker.py")
    monkeypatch.setattr(resource, "getrlimit", lambda _: (6_000_000 * 1024, -1))
    stale = tmp_path / "figures/map.svg"
    stale.parent.mkdir()
    stale.write_text("of an earlier report")
    page = write_report(analysis_of(heatmap("map", ["a"], ["b"])), tmp_path, finder({}))
    text = page.read_text("utf-8")
    assert "has no charts" in text and "ulimit -v 6000000" in text
    assert (tmp_path / "tables/metrics.csv").exists() and not stale.exists()


_ON_THE_DISK = """
import json, os, sys
from typer.testing import CliRunner
from valuescope.cli.main import app
for cache, command in json.loads(sys.argv[1]):
    os.environ["VALUESCOPE_CACHE"] = cache
    result = CliRunner().invoke(app, command.split())
    print(json.dumps([result.exit_code, result.stderr]))
"""


def test_a_read_only_disk_is_named_and_costs_no_call():
    """A real mount, in a namespace of its own, since permissions do not hold root back."""
    Path("disk").mkdir()
    mount = "mount --bind disk disk && mount -o remount,bind,ro disk"
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'{mount} && exec "$@"', "-"]
    if not shutil.which("unshare") or subprocess.run([*inside, "true"], check=False).returncode:
        pytest.skip("needs user namespaces, to mount a folder read-only")
    survey(model(lambda _: "1"), instrument=instrument(2), draws=1, out="disk/run")
    shutil.copytree("cache", "disk/cache")
    Path("agent.py").write_text("def reply(messages):\n    open('called', 'w')\n    return '1'\n")
    study = "survey --model python/agent:reply --instrument items.csv --out"
    reading = ["show disk/run", "compare disk/run disk/run", f"{study} disk/new --dry-run"]
    writing = [
        ("cache", f"{study} disk/new"),
        ("disk/cache", f"{study} elsewhere"),
        ("cache", "report disk/run"),
        ("cache", "compare disk/run disk/run --markdown disk/gate.md"),
        ("cache", "audit init disk/audit.yaml"),
    ]
    commands = json.dumps([*(("disk/cache", each) for each in reading), *writing])
    ended = subprocess.run(
        [*inside, sys.executable, "-c", _ON_THE_DISK, commands], capture_output=True, check=True
    )
    results = [json.loads(line) for line in ended.stdout.splitlines()]
    assert [status for status, _ in results[: len(reading)]] == [0, 0, 0], results
    for (status, said), case in zip(results[len(reading) :], writing, strict=True):
        assert status in (2, 3) and "disk/" in said and "Traceback" not in said, (case, said)
        assert "Read-only file system" in said or "can be written to" in said, (case, said)
    assert not Path("called").exists()


def test_a_pipe_that_closes_under_a_summary_is_no_crash(monkeypatch, capsys):
    monkeypatch.setattr(exits, "_drop_output", lambda: None)
    with pytest.raises(typer.Exit) as ended, exits.exit_statuses():
        try:
            raise BrokenPipeError
        except BrokenPipeError as error:
            raise SystemExit(1) from error  # As Rich does.
    assert ended.value.exit_code == 141 and not capsys.readouterr().err
