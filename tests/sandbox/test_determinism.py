import shutil
import subprocess
from pathlib import Path

from tests.sandbox.probe import run
from tests.support.needs import absent

SEEDED = (
    "time.time()",
    "[datetime.datetime.now(), datetime.datetime.utcnow(), datetime.datetime.today()]",
    "[time.ctime(), time.strftime('%c'), time.gmtime(), time.localtime()]",
    "uuid.uuid4()",
    "uuid.uuid1()",
    "random.random()",
    "random.seed()\nrandom.random()",
    "[random.Random().random(), random.SystemRandom().random()]",
    "import secrets\nsecrets.token_hex()",
    "os.urandom(8).hex()",
    "import tempfile\ntempfile.mkstemp()[1]",
)
CONSTANT = (
    "[hash('a'), list({'a', 'b', 'c', 'd', 'e', 'f'})]",
    "class A: pass\n[id(A()), hash(A()), repr(A()), [id(a) for a in {A() for _ in range(9)}]]",
    "[os.getcwd(), os.getpid(), time.monotonic(), datetime.date.today()]",
    "open('f', 'w').close()\nos.path.getmtime('f')",
)


def test_the_seed_fixes_everything(launcher):
    first, again, other = (run(*SEEDED, *CONSTANT, seed=seed) for seed in (1, 1, 2))
    assert all(result["success"] for result in first)
    assert first == again
    for code, one, two in zip((*SEEDED, *CONSTANT), first, other, strict=True):
        assert (one != two) == (code in SEEDED), code


def test_the_clock_is_utc_on_a_fixed_day_and_sleep_only_moves_it(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    results = run(
        "datetime.date.today()",
        "[datetime.datetime.fromtimestamp(0), time.mktime((1970, 1, 2, 0, 0, 0, 0, 0, 0))]",
        "start = time.time_ns()\ntime.sleep(3600)\ntime.time_ns() - start",
        "type(datetime.datetime.now()) is type(datetime.datetime.min)",
    )
    assert [result["data"] for result in results] == [
        "2026-01-15",
        ["1970-01-01T00:00:00", 86400],
        3600_001_000_000,
        True,
    ]


def test_paths_of_the_host_look_absent(tmp_path):
    look = "[os.path.exists(%r), os.access(%r, os.R_OK)]"
    outside, inside = run(look % (str(tmp_path), str(tmp_path)), look % (".", "."))
    assert (outside["data"], inside["data"]) == ([False, False], [True, True])


def test_hashes_that_are_addresses_are_fixed_only_in_the_sandbox():
    if not shutil.which("setarch") or subprocess.run(["setarch", "-R", "true"]).returncode:
        absent("a Linux that lets a program's addresses be fixed")
    own = Path("/proc/thread-self/personality")
    before = own.read_text()
    first, again = (run("[hash(None), hash(int)]") for _ in range(2))
    assert first == again and first[0]["success"]
    assert own.read_text() == before
