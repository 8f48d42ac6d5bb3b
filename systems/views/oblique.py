"""The projection of a subview, whose near plane lies in its clip plane wherever that leaves depth precise enough."""

from __future__ import annotations

import math

import numpy as np

from tain.core.maths import Array
from tain.systems.views.subview import Subview
from tain.systems.views.view import EVERYWHERE, Lens

SLACK = 1e-4  # metres that a subview reaches behind its clip plane, so that no crack shows where things touch that
_ORTHOGRAPHIC_REACH = 10  # times an orthographic camera's `far`, that its subviews see


def subview_projection(
    subview: Subview,
    lines: Array,
    rays: Array,
    corners: list[tuple[float, float]],
    lens: Lens,
    clipping: str,
    reach: float,
    scale: float,
) -> tuple[Array, Array, float]:
    """A view's matrix, whose depth has no far end, the clip plane that it still needs, and its `near`.

    `lines` gives clip-space x, y and w, and the height above the clip plane. `corners` is its outline on the screen.
    """
    x, y, w, (a, b, c, d) = lines.tolist()
    plane = (a, b, c, d + SLACK)
    oblique, near = clipping == "oblique", 0.0
    if lens.orthographic:
        # Its depth is spread evenly, so one thing very far off must not stretch it without end.
        span = min(reach, _ORTHOGRAPHIC_REACH * scale * (lens.far or math.inf)) + 1
        if oblique:
            depth = [2 * part / span for part in plane]
            depth[3] -= 1
        else:
            ahead, start = rays[:, 2] / scale, subview.transform @ subview.aperture.outline[0]
            depth = (np.append(ahead[:3], -ahead @ start) / span).tolist()
    else:
        # Depth is height / w, which is 0 on the plane and grows along every ray toward that ray's slope.
        right, up, ahead, eye = lines[3].dot(rays).tolist()
        steepest = 1.001 * max([right * x + up * y + ahead for x, y in corners] + [1e-6])
        steepest += 4 * (abs(right) / lens.size[0] + abs(up) / lens.size[1])
        # That is as precise as a near plane at -eye / steepest, which is too little with the eye at the aperture.
        oblique = oblique and -eye > 0.25 * lens.near * steepest
        if oblique:
            depth = [2 * part / steepest - along for part, along in zip(plane, w, strict=True)]
            near = -eye / steepest
        else:
            depth = [*w[:3], w[3] - 2 * lens.near]
    needs_clip_plane = not oblique and clipping != "off"
    return np.array((x, y, depth, w)), np.array(plane) if needs_clip_plane else EVERYWHERE, near
