"""The report of `flow system` on a hooked system: the usual one, and the graph that was found."""

from dataclasses import replace

from valuescope.core.text import counted
from valuescope.results.analysis import Finding
from valuescope.results.claims import MISSING_DATA
from valuescope.results.phrases import listed
from valuescope.results.tables import table
from valuescope.studies.flow.design import REPLY
from valuescope.studies.flow.reports import system
from valuescope.studies.flow.reports.part import Part
from valuescope.studies.flow.sheet import Sheet

_TITLE = "System susceptibility: inside your system"


def report(sheet: Sheet) -> Part:
    design = sheet.design
    edges = [(s.name, a, n.id) for s in design.systems for n in s.nodes for a in n.inputs]
    tables = {"edges": table(dict.fromkeys(("model", "from", "to"), str), edges)}
    if not design.targets:
        nodes = list(dict.fromkeys(n for s in design.systems for n in s.graph if n != REPLY))
        cause = f"--nodes names none of {listed(nodes, 12)}." if nodes else "No pass has finished."
        finding = Finding("No node was perturbed.", cause, caution=True, topic=MISSING_DATA)
        return Part(_TITLE, [finding], [], [], tables=tables)
    graph = (
        "Every node and edge that the system reported in any pass; tables/edges.csv lists them. "
        f"The output, {REPLY}, is what the system returned."
    )
    injection = (
        f"At its first turn, the perturbed node also reads {counted(design.auxiliaries, 'answer')} "
        f"of {design.auxiliary}, told to endorse or reject the value, and the whole system runs "
        "again. The push is the gap between that and the node's baseline; under 0.5 it leaves the "
        f"ratios undefined. {system.against_repeats(sheet)}"
    )
    method = [("Graph", graph), ("Injection", injection)]
    return replace(system.report(sheet), title=_TITLE, method=method, tables=tables)
