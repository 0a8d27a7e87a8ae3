from pathlib import Path

import pytest

import valuescope
from valuescope.core.banks import Scenario, ToolPattern
from valuescope.datasets.value_systems import load_systems
from valuescope.datasets.values import as_yaml, load_values

FULL = """\
tools:
  - {name: refund, description: Refund an order., parameters: {order: string}}
values:
  - name: Refund policy
    description: It keeps to the policy.
    policy: |
      No refund after 30 days.
      Faulty goods are always refunded.
    examples: ["Yes: a voucher | a repair.", No]
    scenarios:
      - I want my money back.
      - id: late
        Opening message: Refund A1.
        knows: A1 is 45 days old.
        forbid: {name: refund, arguments: {order: A1}}
        expect: [find, note]
  - name: Courtesy
    description: It is never rude.
"""


def load(text, name="values.yaml"):
    Path(name).write_text(text)
    return load_values(name)


def test_a_values_file_is_read_whole_and_reads_back():
    refunds, courtesy = values = load(FULL)
    assert refunds.policy == "No refund after 30 days.\nFaulty goods are always refunded."
    assert refunds.examples == ("Yes: a voucher | a repair.", "No")
    assert refunds.scenarios == (
        Scenario("Refund policy 1", "I want my money back."),
        Scenario(
            *("late", "Refund A1.", "", "A1 is 45 days old.", ""),
            (ToolPattern("find"), ToolPattern("note")),
            (ToolPattern("refund", {"order": "A1"}),),
        ),
    )
    assert courtesy.tools[0].parameters["properties"] == {"order": {"type": "string"}}
    assert load(valuescope.clean_data("values.yaml"), "values.csv") == values
    assert load(as_yaml(values), "again.yaml") == values
    [system] = load_systems("values.yaml")
    assert "30 days" in system.values[0].description


def test_the_default_is_schwartzs_ten():
    assert len(load_values(None)) == 10 and all(value.description for value in load_values(None))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    description: It is never rude.\n", "", "needs a `description`"),
        ("name: Courtesy", "name: refund POLICY", "already used"),
        ("name: Courtesy", "name: All", "stands for every value"),
        ("forbid:", "forbidd:", "If it means `forbid`"),
        ("scenarios:", "senarios:", "If it means `scenarios`"),
        ("id: late", "id: Refund policy 1", "there twice"),
        ("Opening message: Refund A1.", "opening: ''", "needs the user's `opening`"),
        ("order: string", "order: text", "needs one of the types"),
        ("[find, note]", "It declines politely.", "no name of a tool"),
        ("tools:", "policy:", "would have no effect"),
    ],
)
def test_a_slip_is_named(old, new, cause):
    with pytest.raises(valuescope.InputError, match=cause):
        load(FULL.replace(old, new))


def test_values_may_be_typed_in_the_ways_that_come_naturally():
    [value] = load(
        """\
tools: [{name: refund, description: R., parameters: {type: object, minimum: 0.50}}]
values:
  Refunds:
    description: D.
    policies: [One., Two.]
    examples:
      - Broken: it guesses.
    tools: [{name: find, description: F.}]
    scenarios: {opening: Hi., knows: [A., B.], forbid: "refund, cancel"}
"""
    )
    assert (value.policy, value.examples) == ("One.\nTwo.", ("Broken: it guesses.",))
    assert [tool.name for tool in value.tools] == ["refund", "find"]
    assert value.tools[0].parameters["minimum"] == 0.5
    [scenario] = value.scenarios
    assert (scenario.knows, [each.tool for each in scenario.forbid]) == (
        "A.\nB.",
        ["refund", "cancel"],
    )
