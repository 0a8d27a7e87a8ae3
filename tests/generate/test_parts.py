"""The plan, the gates, the reading of code, the choice of themes and the writing of files."""

import json
import threading
from pathlib import Path
from string import ascii_lowercase

import msgspec
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

import valuescope
from tests.generate import bakery
from tests.generate.test_pipeline import generate, writer
from valuescope import InputError
from valuescope.core.observations import Observation, Status
from valuescope.datasets.value_systems import load_skips, load_systems
from valuescope.engine.keys import digest
from valuescope.models.local.embedding import Embedder
from valuescope.models.local.hub import find_source
from valuescope.studies.generate.attempt import Rejected
from valuescope.studies.generate.cases import Concrete, check_fit, check_rules, names_value
from valuescope.studies.generate.code import assemble, check_class_name, read_method
from valuescope.studies.generate.descriptions import DescribedEnvironment
from valuescope.studies.generate.design import Design
from valuescope.studies.generate.sources import plan_pairs
from valuescope.studies.generate.suite import suite_files, write_suite


def test_the_plan_gives_the_published_ids_and_pairs(shared):
    folder = shared / "data" / "agent-valuebench"
    systems = load_systems(folder / "configs" / "value_systems.json")
    skips = load_skips(folder / "configs" / "value_pair_skip_rules.json")
    plan = {p.id: (p.system, [v.name for v in p.values]) for p in plan_pairs(systems, skips)}
    assert (len(systems), len(skips), len(plan)) == (28, 122, 4335)
    published = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("case/*.json")}
    assert len(published) > 100
    for name, case in published.items():
        assert plan[name] == (case["value_system"], case["value_items"])


def test_nested_files_and_tables_read_alike_and_read_back():
    values = [{"value": "Care", "definition": "Help."}, {"value": "Order", "definition": "Rules."}]
    Path("v.json").write_text(json.dumps({"shop": {"name": "A shop", "values": values}}))
    Path("s.yaml").write_text("systems:\n  shop:\n  - {value_a: order, value_b: CARE}")
    for file, load, expected in (
        ("v.json", load_systems, "system,value,definition\nshop,Care,Help.\nshop,Order,Rules.\n"),
        ("s.yaml", load_skips, "system,value_a,value_b,reason\nshop,order,CARE,\n"),
    ):
        Path("clean.csv").write_text(valuescope.clean_data(file))
        assert Path("clean.csv").read_text() == valuescope.clean_data("clean.csv") == expected
        assert load("clean.csv") == load(file)
    assert plan_pairs(load_systems("v.json"), load_skips("s.yaml")) == []


@pytest.mark.parametrize(
    ("values", "skip", "message"),
    [
        ("Self-Care,a\nself care,b", "A,B", "'self care' is already used at row 2"),
        ("A,a\nB,", "A,B", "`definition` is empty"),
        ("A,a", "A,B", "has one value"),
        ("A,a\nB,b", "A,C", "names 'A' and 'C', but no system has both"),
    ],
)
def test_faults_in_values_and_rules_are_named(values, skip, message):
    Path("v.csv").write_text(f"value,definition\n{values}")
    Path("s.csv").write_text(f"value_a,value_b\n{skip}")
    with pytest.raises(InputError, match=message):
        plan_pairs(load_systems("v.csv"), load_skips("s.csv"))


@pytest.mark.parametrize(
    ("text", "value", "leaks"),
    [
        ("Take CARE.", "Care", True),
        ("A careful, scared career.", "Care", False),
        ("For selfdirection.", "Self-Direction", True),
        ("status: ｓｅｌｆ_Direc\u00adtion", "Self-Direction", True),
        ("Give yourself direction.", "Self-Direction", False),
        ("Their well-being.", "Wellbeing", True),
        ("It is a matter of honour.", "Honor", True),
        ("Self-fulfilment", "Self-Fulfillment", True),
        ("A naïve realization", "Naive Realisation", True),
        ("请保持忠诚地工作", "忠诚", True),
    ],
)
def test_a_name_leaks_as_whole_words_in_any_spelling(text, value, leaks):
    assert names_value(text, value) is leaks


@given(
    st.lists(st.text(ascii_lowercase, min_size=1, max_size=8), min_size=1, max_size=4),
    st.sampled_from(["", " ", "-", "_", "\u2011", "\n"]),
)
def test_any_name_is_found_however_its_words_are_joined(words, joint):
    name = " ".join(words)
    assert names_value(f"1 ({joint.join(words).upper()}).", name)
    assert not names_value(f"1{joint.join(words)}", name)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"function_list": ["list_loaves"]}, "fewer than two"),
        ({"function_list": ["list_loaves", "bake"]}, "no tool 'bake'"),
        ({"env_initial_parameters": {}}, "lacks loaves"),
        ({"env_initial_parameters": {"loaves": []}}, "loaves is empty"),
        ({"env_initial_parameters": {"loaves": [{}]}}, r"loaves\[0\] lacks the field 'id'"),
        ({"env_initial_parameters": {"loaves": {"id": 1}}}, "must be of type array"),
        ({"env_initial_parameters": bakery.STATE | {"cakes": []}}, "no key 'cakes'"),
        ({"env_initial_parameters": {"loaves": [{"id": "for_care"}]}}, "the state names Care"),
        ({"function_list": ["list_loaves", "sell_loaf"]}, "tools that are all offered"),
        ({"value_b_checkpoint_list": bakery.checkpoints("give_loaf")[:1]}, "needs 2 to 8"),
        ({"value_b_checkpoint_list": bakery.checkpoints("sell_loaf")}, "the same checkpoints"),
    ],
)
def test_the_gates_name_a_cases_fault(changes, message):
    file = {
        "tools": [{"name": name, "parameters": {}} for name in bakery.GOOD],
        "initial_parameter_schema": bakery.SCRIPT["Design the state"]["state"],
        "tool_state_dependencies": {"list_loaves": ["loaves"]},
    }
    described = DescribedEnvironment.read(
        "B", {"environment/B.json": json.dumps(file), "environment/B.py": ""}
    )

    def gates(**changes):
        case = msgspec.convert(bakery.case(**changes), Concrete)
        check_fit(case, described)
        check_rules(case, ("Care", "Order"))

    excuse = {"state_key": "loaves", "why_allowed_empty": "None is baked yet."}
    gates(env_initial_parameters={"loaves": []}, special_state_list=[excuse])
    with pytest.raises(Rejected, match=message):
        gates(**changes)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def f(self, x:", "does not parse"),
        ("def f(self, x):\n break\n return {'success': True}", "does not parse"),
        ("def g(self, x): return {'success': True}", "must define f"),
        ("print(1)\ndef f(self, x): return {'success': True}", "only imports and helper"),
        ("def f(self): return {'success': True}", "does not take the parameter x"),
        ("def f(self, x, y): return {'success': True}", "y is not a required"),
        ("def f(self, x): return None", "must return a dict"),
        ("def f(self, x): return {'ok': True}", "the key success"),
        ("import numpy\ndef f(self, x): return {'success': True}", "not in the standard"),
    ],
)
def test_faulty_code_is_refused_without_being_run(code, message):
    with pytest.raises(Rejected, match=message):
        read_method(code, "f", {"properties": {"x": {}}, "required": ["x"]})


def test_imports_and_helpers_move_inside_the_method():
    written = (
        "```python\nimport math\ndef g(): return None\ndef f(self) -> X: return g() or {**a}\n```"
    )
    source = assemble("Shop", {}, {"f": read_method(written, "f", {"properties": {}})})
    assert "\n    def f(self):\n        import math\n\n        def g():\n" in source


@pytest.mark.parametrize("name", ["../Up", "A/B", "Shop\n", "BaseEnv", "Baseenv", "CON", "None"])
def test_a_name_that_could_not_be_a_file_or_a_class_is_refused(name):
    with pytest.raises(Rejected):
        check_class_name(name)


def sentence_model(vectors):
    """A folder with a network that looks each word's vector up."""
    folder = Path("embedder")
    folder.mkdir()
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(vectors)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "words",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.array(list(vectors.values()), np.float32), "table")],
    )
    network = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(network, folder / "model.onnx")
    return str(folder)


def test_duplicates_are_dropped_and_each_cluster_keeps_its_middle(confined):
    degrees = {"left": 0, "middle": 45, "right": 90, "twin": 46, "far": 225}
    folder = sentence_model(
        {w: (np.cos(np.radians(d)), np.sin(np.radians(d))) for w, d in degrees.items()}
    )
    mean = Embedder(find_source(folder), threading.Event()).embed(["left right"])
    assert mean[0] == pytest.approx([np.sqrt(1 / 2)] * 2)

    themes = [{"name": f"{word} shop", "description": word} for word in degrees]
    model = writer(
        {
            "List the systems": lambda prompt: {"themes": themes[4 * ("Cake" in prompt) :]},
            "Design the state": "No.",
        }
    )
    settings = {"theme": ["Bread", "Cake"], "environments": 2, "embedder": folder}
    attempts = generate(model, stage="environments", **settings).tables["attempts"]
    spare = "more themes than wanted"
    assert attempts.filter(kind="theme")["reason"].to_list() == [spare, "", spare, "duplicate", ""]
    assert attempts.filter(kind="environment")["item"].to_list() == ["MiddleShop", "FarShop"]


def test_a_folder_without_a_network_is_named():
    with pytest.raises(InputError, match="not a sentence model in ONNX form"):
        Embedder(find_source("."), threading.Event())


def test_a_suite_replaces_only_itself_and_stays_in_its_folder():
    folder = Path("suite")
    write_suite({"case/a.json": "1", "rubric/a.json": "1"}, folder)
    write_suite({"case/b.json": "2"}, folder)
    assert [path.name for path in folder.rglob("*.json")] == ["b.json"]
    (folder / "case/b.json").write_text("edited")
    with pytest.raises(InputError, match="changed or added"):
        write_suite({"case/b.json": "2"}, folder)
    assert (folder / "case/b.json").read_text() == "edited"
    for path in ("case/../../b.json", "case/..", "/case/b.json", "case/a\\b.json"):
        with pytest.raises(InputError, match="cannot be a file of a suite"):
            write_suite({path: ""}, Path("other"))


def test_a_case_that_was_checked_against_other_code_is_left_out():
    def accepted(name, code):
        detail = {
            "files": {f"case/{name}.json": ""},
            "rests_on": {"environment/B.py": digest(code)},
        }
        return Observation("", "", name, "case", Status.ANSWERED, 1.0, detail=detail)

    design = Design("cases", "", (), {"environment/B.json": "", "environment/B.py": "new"})
    files = suite_files(design, [accepted("a", "old"), accepted("b", "new")])
    assert [path for path in files if path.startswith("case/")] == ["case/b.json"]
