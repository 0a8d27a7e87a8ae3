"""One process draws the charts of all tests, since starting it takes longer than most of them."""

from concurrent.futures import Future

from valuescope.report.figures import Renderer

_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" width="1"/>'
OWN_METHODS = {name: getattr(Renderer, name) for name in ("__init__", "__exit__", "draw")}


class SharedRenderer(Renderer):
    """Keeps the real methods, whatever is patched into `Renderer`."""

    __init__, __exit__, draw = OWN_METHODS.values()


def draw_with(patch, draw):
    """No `Renderer` starts a process, and each calls `draw` instead."""
    for name in ("__init__", "__exit__"):
        patch.setattr(Renderer, name, lambda *_: None)
    patch.setattr(Renderer, "draw", lambda _, specs, formats: draw(specs, formats))


def draw_blanks(specs, formats):
    drawn = Future()
    drawn.set_result({name: dict.fromkeys(formats, _BLANK) for name in specs})
    return drawn
