"""Places labels beside the points of a scatter plot so that they do not cover each other."""

from collections.abc import Sequence
from typing import NamedTuple

_LETTER_WIDTH = 5.8
_LINE_HEIGHT = 12.0
_GAP = 7.0
_POINT_RADIUS = 4.0
_LINES_TRIED = (0, -0.7, 0.7, -1.7, 1.7, -2.7, 2.7, -3.7, 3.7)


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlap(self, other: "_Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)


def label_centres(
    points: Sequence[tuple[float, float]], labels: Sequence[str]
) -> list[tuple[float, float]]:
    """In pixels. Each label takes the nearest place that is free, or else the least covered."""
    r = _POINT_RADIUS
    taken = [_Box(x - r, y - r, x + r, y + r) for x, y in points]
    centres = []
    for (x, y), label in zip(points, labels, strict=True):
        half = _LETTER_WIDTH * len(label) / 2
        places = [
            (x + side * (_GAP + half), y + line * _LINE_HEIGHT)
            for line in _LINES_TRIED
            for side in (1, -1)
        ]
        boxes = [
            _Box(cx - half, cy - _LINE_HEIGHT / 2, cx + half, cy + _LINE_HEIGHT / 2)
            for cx, cy in places
        ]
        covered = [sum(box.overlap(other) for other in taken) for box in boxes]
        best = covered.index(min(covered))
        taken.append(boxes[best])
        centres.append(places[best])
    return centres
