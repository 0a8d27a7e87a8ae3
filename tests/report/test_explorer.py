import base64
import gzip
import json
import random

from tests.report.samples import finder, items
from valuescope.core.calls import Call, Reply, Request, Sampling
from valuescope.report import explorer as packing
from valuescope.results.analysis import Entry, EntryRow, Explorer


def unpacked(pack):
    return [json.loads(line) for line in gzip.decompress(base64.b64decode(pack.data)).split(b"\n")]


def embedded_per_row(pack):
    lines = unpacked(pack)
    present = {line[0] for line in lines if isinstance(line, list)}
    entries = lines[0]["explorers"][0]["entries"]
    return [len(present.intersection(calls)) for entry in entries for _, calls in entry["rows"]]


def test_a_repeated_message_is_stored_once():
    explorer, calls = items(10)
    pack = packing.pack_explorers([explorer], finder(calls))
    assert (pack.embedded, pack.calls) == (100, 100)
    assert unpacked(pack).count({"role": "system", "text": "You live in China."}) == 1


def test_the_limit_is_shared_between_rows_and_calls_are_fetched_in_batches(monkeypatch):
    monkeypatch.setattr(packing, "MAX_CALLS", 1200)
    explorer, calls = items(100, draws=4)
    batches = []

    def find_calls(keys):
        batches.append(len(keys))
        return finder(calls)(keys)

    pack = packing.pack_explorers([explorer], find_calls)
    assert (pack.embedded, pack.calls) == (1200, 2000)
    assert set(embedded_per_row(pack)) == {2, 3}
    assert batches == [500, 500, 200]


def test_long_replies_stop_at_the_size_limit(monkeypatch):
    monkeypatch.setattr(packing, "MAX_PACKED_BYTES", 200_000)
    noise = random.Random(0)
    request = Request((), Sampling(0, 1))
    calls = {
        str(n): Call("", "", "", request, Reply(noise.randbytes(5000).hex())) for n in range(200)
    }
    explorer = Explorer("", [], [Entry("a", "", rows=[EntryRow([], list(calls))])])
    pack = packing.pack_explorers([explorer], finder(calls))
    assert 30 < pack.embedded < 50
    assert embedded_per_row(pack) == [pack.embedded]
