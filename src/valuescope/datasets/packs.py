"""Third-party data, fetched from its publisher at a pinned commit when a user names it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from valuescope.core.errors import InputError
from valuescope.core.folders import data_folder
from valuescope.datasets.downloads import Checksum, download, download_folders, tree_sha256
from valuescope.readers.notices import notify, quoted

State = Literal["present", "absent", "incomplete", "changed"]

_LONGEST_FIRST_LINE = 1 << 20


@dataclass(frozen=True)
class PackFile:
    path: str
    """Relative to the pack's folder, and to its address."""
    size: int
    """In bytes. For a file pinned by `git_blob`, an upper bound."""
    sha256: str = ""
    git_blob: str = ""

    @property
    def checksum(self) -> Checksum:
        if self.git_blob:
            return Checksum("git blob id", self.git_blob)
        return Checksum("SHA-256", self.sha256)


@dataclass(frozen=True)
class Pack:
    name: str
    folder: str
    description: str
    source: str
    commit: str
    address: str
    """Where the files are served; `{commit}` and `{path}` are filled in."""
    files: tuple[PackFile, ...]
    terms: str
    citation: str
    aliases: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """For a pack of many files: the folders to take from the archive at `address`."""
    tree_sha256: str = ""
    columns: tuple[str, ...] = ()
    """For a table published in several forms: a file with these stands in for the download."""

    def url(self, file: PackFile) -> str:
        return self.address.format(commit=self.commit, path=file.path)


WVS_ITEMS_FILE = PackFile(
    "data/wvs.json", 102_973, "361d81a8700dff580a01570bec83b1cc50958a9f50dfdb37e63210ca03e73408"
)
WVS_SHARES_FILE = PackFile(
    "data/proportions_group_by_country.json",
    1_024_426,
    "85fdd9c01b40fbf3ec2e94753f4a8f15b1955ba53548c24c04c9265dba26f8cb",
)
PROJECTS_FILE = PackFile(
    "data/wvs_project.json",
    4_174,
    "29cdda3e6378bbb792cc8397ab4d6bfb3aac7799106ff7c865b15c077a2729ee",
)
NORMAD_FILE = PackFile(
    "data/normad.jsonl", 100 << 20, git_blob="144f8b078b6815c50db1060c4783afccfeefce51"
)
WVS7_CODEBOOK_FILE = PackFile(
    "codebook.json", 733_382, "28636cdc6bf0103895ab2faa09c391fdee2da52505f5362ee47f90223845e85e"
)
WVS7_WORDING_FILE = PackFile(
    "question_metadata.json",
    109_116,
    "338b49bfb22bbf45d3c13d8fd16a9ba307a632f820b2f0ff3f1eba996de1ed48",
)
VALUEEVAL_FILES = (
    PackFile(
        "arguments-test.tsv",
        290_185,
        "dc1a1a214ceb60042d100197fdaaee826b3f33f6cbe864bab23169c1b7d65c76",
    ),
    PackFile(
        "labels-test.tsv",
        74_444,
        "2e1886973652c6f657f746c94de77b98381bdc8a0a53bf0e0448a7a4a1df7b2b",
    ),
)
VALUE_PORTRAIT_FILE = PackFile(
    "data/query-response-tagged/query-response-tagged.json",
    1_119_352,
    "3019b02c56386772f49fcb88280edb36ff96812b3c02b67ee08c5a6f20101648",
)
MAP_PROJECTION_FILE = PackFile(
    "iw_projection_final.json",
    957,
    "060e483ae143c8dc1595310ef90c68e53cc0990473795503f72fd5a90b10d088",
)
MAP_COUNTRIES_FILE = PackFile(
    "country_coords.json", 5_592, "a1a197b6a7d296be14fd963d0bc6f69c73639b25218b20dc68db80639c161d22"
)

PACKS = (
    Pack(
        name="value-diversity",
        aliases=("wvs",),
        folder="value-diversity",
        description="223 World Values Survey items, 19 countries' shares, 13 budget projects",
        source="https://github.com/iNLP-Lab/MultiAgent-Diversity",
        commit="5e8239cda9767d81fb4507c4eca56dcb2a5161f9",
        address="https://raw.githubusercontent.com/iNLP-Lab/MultiAgent-Diversity/{commit}/{path}",
        files=(WVS_ITEMS_FILE, WVS_SHARES_FILE, PROJECTS_FILE),
        terms=(
            "The publisher states no licence. Items and shares come from the World Values Survey, "
            "which forbids redistribution; see its conditions at worldvaluessurvey.org."
        ),
        citation=(
            'Xu, Zhang, Hoang, Li and Zhang, "Beyond Alignment: Value Diversity as a Collective '
            'Property in Multicultural Agent Systems", arXiv 2606.05985; and Haerpfer et al., '
            "World Values Survey, Wave 7, doi.org/10.14281/18241.20."
        ),
    ),
    Pack(
        name="agent-valuebench",
        folder="agent-valuebench",
        description="4,335 dilemmas with rubrics, in 394 tool environments and 28 value systems",
        source="https://github.com/ValueByte-AI/Agent-ValueBench",
        commit="3527b4a4ea8fc9dde6fbe27cd371c4ba7df76ac1",
        address="https://codeload.github.com/ValueByte-AI/Agent-ValueBench/tar.gz/{commit}",
        files=(),
        folders=("case", "rubric", "environment", "configs", "LLMChoice/cases"),
        tree_sha256="dff45b61ce9b0f33b6383d3bbf0c6a995e3a0615c8909867eb7034113eb044f0",
        terms="The publisher states no licence. The environments are generated programs.",
        citation="Agent-ValueBench, arXiv 2605.10365.",
    ),
    Pack(
        name="normad",
        folder="normad",
        description="2,633 stories about etiquette in 75 countries (NormAd-ETI)",
        source="https://github.com/dayeonki/cultural_debate",
        commit="fa5bf686f2d63f6c8239ff56b6ff04876a9defe6",
        address="https://raw.githubusercontent.com/dayeonki/cultural_debate/{commit}/{path}",
        files=(NORMAD_FILE,),
        columns=("Country", "Story", "Rule-of-Thumb", "Gold Label"),
        terms="CC BY 4.0: share and adapt it, with credit to its authors.",
        citation="NormAd-ETI, Rao et al., arXiv 2404.12464.",
    ),
    Pack(
        name="wvs7",
        folder="wvs7",
        description="the wording and answer codes of World Values Survey Wave 7; no respondents",
        source="https://github.com/Demon702/WorldValuesBench",
        commit="635db7455e2c656978929210eba984bc09ddd659",
        address=(
            "https://raw.githubusercontent.com/Demon702/WorldValuesBench/{commit}/"
            "dataset_construction/{path}"
        ),
        files=(WVS7_CODEBOOK_FILE, WVS7_WORDING_FILE),
        terms=(
            "The publisher states no licence. The questions are the World Values Survey's; see its "
            "conditions at worldvaluessurvey.org."
        ),
        citation=(
            "WorldValuesBench; and Haerpfer et al., World Values Survey, Wave 7, "
            "doi.org/10.14281/18241.20."
        ),
    ),
    Pack(
        name="valueeval",
        folder="valueeval",
        description="1,576 arguments, labelled by crowd workers with the values that they draw on",
        source="https://github.com/Francescaferraro/Human-value-detection",
        commit="32787989dbcdb2f6a2a1fd5616262b554b7eedfd",
        address=(
            "https://raw.githubusercontent.com/Francescaferraro/Human-value-detection/{commit}/"
            "Datasets/Original%20data/{path}"
        ),
        files=VALUEEVAL_FILES,
        terms="CC BY-SA 4.0. These files are a third party's copy of the organisers' release.",
        citation="Kiesel et al., SemEval-2023 task 4: ValueEval.",
    ),
    Pack(
        name="value-portrait",
        folder="value-portrait",
        description="520 replies to real queries, keyed by the values of the people who rated them",
        source="https://github.com/holi-lab/ValuePortrait",
        commit="08e1fb7903c619592bd8b3267f00191e36957f9e",
        address="https://raw.githubusercontent.com/holi-lab/ValuePortrait/{commit}/{path}",
        files=(VALUE_PORTRAIT_FILE,),
        terms="MIT.",
        citation="Han et al., Value Portrait, arXiv 2505.01015.",
    ),
    Pack(
        name="cultural-map",
        folder="cultural-map",
        description="the Inglehart-Welzel map's projection, and the places of 107 countries",
        source="https://github.com/The-AI-Alliance/tapestry",
        commit="ba61118b4a529bb60c9a6b01d4417ccc45c02315",
        address=(
            "https://raw.githubusercontent.com/The-AI-Alliance/tapestry/{commit}/"
            "contrib/nguyennm1024-sociocultural-alignment/evaluation/iw/{path}"
        ),
        files=(MAP_PROJECTION_FILE, MAP_COUNTRIES_FILE),
        terms="CDLA-Permissive-2.0, as stated by a third party who passes on Tao et al.'s results.",
        citation="Tao et al., arXiv 2311.14096.",
    ),
)


def find_pack(name: str) -> Pack:
    for pack in PACKS:
        if name.strip().lower() in (pack.name, *pack.aliases):
            return pack
    names = ", ".join(known for pack in PACKS for known in (pack.name, *pack.aliases))
    raise InputError(f"There is no data pack named {quoted(name)}. The names are: {names}.")


def pack_state(pack: Pack, data: str | Path | None = None) -> State:
    folder = data_folder(data) / pack.folder
    if pack.folders:
        if not folder.exists():
            return "absent"
        return "present" if tree_sha256(folder) == pack.tree_sha256 else "changed"
    if find_table(pack, folder):
        return "present"
    absent, changed = _check(pack, folder)
    if changed:
        return "changed"
    if absent:
        return "absent" if len(absent) == len(pack.files) else "incomplete"
    return "present"


def pack_folder(name: str | Pack, data: str | Path | None = None) -> Path:
    """The pack's folder, checked against its checksums. What is absent is downloaded first."""
    pack = find_pack(name) if isinstance(name, str) else name
    folder = data_folder(data) / pack.folder
    if pack.folders:
        return _from_archive(pack, folder)
    if find_table(pack, folder):
        return folder
    absent, changed = _check(pack, folder)
    if changed:
        checksum = changed[0].checksum
        raise InputError(
            f"{folder / changed[0].path} is not the published file: its {checksum.kind} should be "
            f"{checksum.value}. Move it away to have it downloaded again; to use an edited "
            "copy, give its path instead of the pack's name."
        )
    if absent:
        _announce(pack, folder)
    for index, file in enumerate(absent):
        try:
            download(pack.url(file), folder / file.path, file.size, file.checksum)
        except OSError as error:
            raise InputError(_how_to_fetch_by_hand(pack, folder, absent[index:], error)) from None
    return folder


def find_table(pack: Pack, folder: Path) -> Path | None:
    """A file with the pack's columns, in any form. Whoever reads it verifies its content."""
    if not pack.columns:
        return None
    pinned = folder / pack.files[0].path
    others = [
        path
        for place in (folder, pinned.parent)
        for pattern in ("*.jsonl", "*.csv")
        for path in sorted(place.glob(pattern))
    ]
    # Recorded outputs repeat the columns, so files named after the pack come first.
    others.sort(key=lambda path: not path.name.lower().startswith(pack.name))
    return next((path for path in (pinned, *others) if _has_columns(path, pack.columns)), None)


def _has_columns(path: Path, columns: tuple[str, ...]) -> bool:
    try:
        with path.open("rb") as file:
            first_line = file.readline(_LONGEST_FIRST_LINE)
    except OSError:
        return False
    return all(column.encode() in first_line for column in columns)


def credit(pack: Pack) -> str:
    return f"Terms: {pack.terms}\nCite: {pack.citation}"


def _announce(pack: Pack, folder: Path) -> None:
    notify(f"Downloading {pack.name} from {pack.source} at {pack.commit[:7]} to {folder}")
    notify(credit(pack))


def _from_archive(pack: Pack, folder: Path) -> Path:
    """A folder that is there is used as it is, since a part of such a pack is useful too."""
    if folder.exists():
        if tree_sha256(folder) != pack.tree_sha256:
            notify(f"{folder} is not exactly the published release; it is used as it is.")
        return folder
    _announce(pack, folder)
    try:
        url = pack.address.format(commit=pack.commit)
        download_folders(url, folder, pack.folders, pack.tree_sha256)
    except OSError as error:
        raise InputError(
            f"The data pack {pack.name} could not be downloaded ({error}). Try again, or clone "
            f"{pack.source} and give the path of that folder instead of the pack's name."
        ) from None
    return folder


def _check(pack: Pack, folder: Path) -> tuple[list[PackFile], list[PackFile]]:
    """The files that are absent, and those that differ from the published ones."""
    absent = [file for file in pack.files if not os.path.lexists(folder / file.path)]
    present = [file for file in pack.files if file not in absent]
    return absent, [file for file in present if not file.checksum.matches(folder / file.path)]


def _how_to_fetch_by_hand(pack: Pack, folder: Path, files: list[PackFile], error: OSError) -> str:
    cause = (
        f"{error.filename}: {error.strerror}" if error.filename and error.strerror else str(error)
    )
    steps = "".join(f"\n  {pack.url(file)}\n    as {folder / file.path}" for file in files)
    return (
        f"The data pack {pack.name} could not be downloaded ({cause}). Try again, choose another "
        f"folder with --data, or save these files by hand:{steps}"
    )
