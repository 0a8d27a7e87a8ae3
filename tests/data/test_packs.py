import dataclasses
import hashlib
import io
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from valuescope.core.errors import InputError
from valuescope.datasets.packs import PACKS, Pack, PackFile, find_pack, pack_folder, pack_state

FILES = {"data/a.json": b"[1]", "data/b.json": b"[2]"}


@pytest.fixture
def served():
    """What the server has, by path; a test may change it."""
    return {f"/abc123/{path}": content for path, content in FILES.items()}


@pytest.fixture
def pack(served):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in served else 404)
            self.end_headers()
            self.wfile.write(served.get(self.path, b""))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Pack(
            name="sample",
            folder="sample",
            description="",
            source="a publisher",
            commit="abc123",
            address=f"http://127.0.0.1:{server.server_port}/{{commit}}/{{path}}",
            files=tuple(
                PackFile(path, len(content), hashlib.sha256(content).hexdigest())
                for path, content in FILES.items()
            ),
            terms="Do not pass on.",
            citation="A paper.",
        )
        server.shutdown()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_pack_is_downloaded_once_with_its_terms(pack, served, tmp_path, capsys):
    assert pack_state(pack) == "absent"
    folder = pack_folder(pack)
    assert (folder, contents(folder)) == (tmp_path / "data/sample", FILES)
    shown = capsys.readouterr()
    assert "Terms: Do not pass on.\nCite: A paper." in shown.err
    assert shown.out == ""
    served.clear()
    assert pack_folder(pack) == folder
    assert (pack_state(pack), capsys.readouterr().err) == ("present", "")


@pytest.mark.parametrize("arrives", [b"[3]", b"[", b"[2]" * 100_000, None], ids=range(4))
def test_a_bad_download_leaves_nothing_and_can_be_resumed(pack, served, tmp_path, arrives):
    del served["/abc123/data/b.json"]
    if arrives:
        served["/abc123/data/b.json"] = arrives
    with pytest.raises(InputError, match="SHA-256 differs" if arrives else "404"):
        pack_folder(pack)
    assert contents(tmp_path / "data/sample") == {"data/a.json": b"[1]"}
    assert pack_state(pack) == "incomplete"
    served["/abc123/data/b.json"] = b"[2]"
    assert contents(pack_folder(pack)) == FILES


def test_offline_says_where_each_file_goes(pack, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/{{path}}"
        with pytest.raises(InputError, match="by hand") as raised:
            pack_folder(dataclasses.replace(pack, address=address), tmp_path / "mine")
    for path in FILES:
        assert address.format(path=path) in str(raised.value)
        assert str(tmp_path / "mine/sample" / path) in str(raised.value)


def test_a_folder_that_cannot_be_made_is_reported(pack, write):
    with pytest.raises(InputError, match="another folder with --data"):
        pack_folder(pack, write("", "a-file"))


def test_a_changed_file_is_reported_and_kept(pack):
    path = pack_folder(pack) / "data/a.json"
    path.write_bytes(b"edited")
    with pytest.raises(InputError, match=r"a\.json is not the published file"):
        pack_folder(pack)
    assert (path.read_bytes(), pack_state(pack)) == (b"edited", "changed")


def test_the_pinned_sizes_and_checksums_are_the_published_ones(shared):
    pack = find_pack("WVS")
    assert pack is PACKS[0]
    assert pack_state(pack, shared / "data") == "present"
    for file in pack.files:
        assert (shared / "data" / pack.folder / file.path).stat().st_size == file.size


def test_an_unknown_pack_lists_the_names():
    with pytest.raises(InputError, match="value-diversity, wvs"):
        pack_folder("other")


def archive(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"release-abc123/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
        for name in links:
            member = tarfile.TarInfo(f"release-abc123/{name}")
            member.type, member.linkname = tarfile.SYMTYPE, "../../elsewhere"
            tar.addfile(member)
    return packed.getvalue()


@pytest.fixture
def archived(pack):
    listing = "".join(
        f"{hashlib.sha256(text).hexdigest()}  {name}\n" for name, text in FILES.items()
    )
    return dataclasses.replace(
        pack,
        address=pack.address.replace("{path}", "archive"),
        files=(),
        folders=("data",),
        tree_sha256=hashlib.sha256(listing.encode()).hexdigest(),
    )


def test_only_the_named_folders_of_an_archive_are_unpacked(archived, served, tmp_path, capsys):
    strays = {"code/run.py": b"x", "data/../../../escaped": b"x", "data/deeper/c.json": b"x"}
    served["/abc123/archive"] = archive(FILES | strays, links=["data/link"])
    folder = pack_folder(archived)
    assert contents(tmp_path) == {f"data/sample/{name}": text for name, text in FILES.items()}
    assert pack_state(archived) == "present"

    (folder / "data/a.json").unlink()
    assert pack_folder(archived) == folder and pack_state(archived) == "changed"
    assert "not exactly the published release" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [archive({**FILES, "data/b.json": b"[3]"}), archive(FILES)[:60], b"<html>"],
    ids=["changed", "cut off", "no archive"],
)
def test_a_wrong_or_broken_archive_leaves_nothing(archived, served, tmp_path, content):
    served["/abc123/archive"] = content
    with pytest.raises(InputError, match="could not be downloaded"):
        pack_folder(archived)
    assert contents(tmp_path) == {} and pack_state(archived) == "absent"
