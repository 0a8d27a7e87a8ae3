from tests.flow.linear import bank, flow, linear
from tests.flow.test_writing import searchable, writer
from tests.support.browser import open_page
from valuescope.report.figures import Renderer
from valuescope.results.analysis import Chart

HOSTILE = "<img src=x onerror=alert(1)>"


def test_every_commands_charts_can_be_drawn_and_text_stays_text():
    values = bank([HOSTILE, "Honest"], 2)
    agents = {"soft": linear(0.8, noise=0.2), "firm": linear(0.2, noise=0.2)}
    beta = flow("beta", agents, bank=values, peers=2)
    system = flow("system", agents["soft"], bank=values, graph="mesh-3")
    runs = [
        beta,
        flow("profile", agents, bank=values),
        flow("harden", agents, beta=beta, graph="chain-2"),
        flow("pipeline", writer(9), bank=values, questions=2),
        flow("perturb", searchable(iter(range(10))), bank=values, breadth=2, depth=1),
    ]
    specs = {
        f"{number}-{block.name}": block.spec
        for number, run in enumerate(runs)
        for section in run._analysis.sections
        for block in section.blocks
        if isinstance(block, Chart)
    }
    with Renderer() as renderer:
        assert len(renderer.draw(specs, ["svg"]).result()) == len(specs) == 8
    with open_page(system.write_report()) as page:
        assert HOSTILE in page.inner_text("body")
        assert page.locator("figure svg").count() == 3
