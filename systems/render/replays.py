"""Draws a tree of views from a recording of its GL calls, for as long as those would be the same.

Matrices, materials, lights and the views' own numbers are in buffers, so things may move and change colour meanwhile.
"""

from __future__ import annotations

from collections.abc import Hashable

from tain.systems.render.frame import Frame
from tain.systems.render.gl.recording import RecordedCalls
from tain.systems.render.stencil import Destination, StencilRenderer
from tain.systems.views.plan import origin_for
from tain.systems.views.view import Lens, View

_MOST_SIGHTINGS = 1024
_MOST_CALLS = 50_000  # in all recordings together


def draw_tree(frame: Frame, stencil: StencilRenderer, root: View, lens: Lens, into: Destination) -> None:
    """What `stencil.draw` does, by the quickest way."""
    if stencil.clouds and any(view in stencil.clouds for view in root.walk()):  # they are sorted, and move
        stencil.draw(root, lens, into)
    else:
        frame.targets.get(("replays",), _Replays).draw(stencil, root, lens, into)


class _Replays:
    """A tree is recorded when it comes a second time, so that a moving camera pays for no recordings."""

    def __init__(self) -> None:
        self._sightings: set[int] = set()  # hashes, which keep no views alive
        self._recordings: dict[Hashable, RecordedCalls] = {}
        self._calls = 0
        self._made_with: object = None

    def delete(self) -> None:
        """Drop all recordings."""
        self._recordings, self._calls = {}, 0

    def draw(self, stencil: StencilRenderer, root: View, lens: Lens, into: Destination) -> None:
        painter = stencil.painter
        if (made_with := (painter.edition, painter.device.deletions)) != self._made_with:
            self._made_with = made_with
            self._sightings.clear()
            self.delete()
        key = _key(stencil, root, lens, into)
        if recording := self._recordings.get(key):
            recording.replay()
            painter.forget_view()
            return
        if len(self._sightings) >= _MOST_SIGHTINGS:
            self._sightings.clear()
        sighting = hash((key, lens.matrix.tobytes()))  # a new view may have the address of an old one
        if sighting not in self._sightings or not _is_repeatable(stencil, root):
            self._sightings.add(sighting)
            stencil.draw(root, lens, into)
            return
        recording = RecordedCalls(painter.device)
        painter.forget_view()
        with recording.taking():
            stencil.draw(root, lens, into)
        if self._calls > _MOST_CALLS:
            self.delete()
        self._recordings[key] = recording
        self._calls += len(recording.calls)


def _key(stencil: StencilRenderer, root: View, lens: Lens, into: Destination) -> tuple[object, ...]:
    """All that decides the calls of a repeatable tree, within one edition of the painter."""
    painter, lighting = stencil.painter, stencil.lighting
    how = (type(stencil), stencil.bounces, stencil.fine, stencil.traced is None, painter.origin)
    surroundings = (lighting.background, lighting.show_sky, lighting.fog is None)
    special = (*stencil.probes.items(),), (*painter.screens,), (*stencil.scene.refractors,)
    return root, lens, into, how, surroundings, special, stencil.lists.of_tree(root)


def _is_repeatable(stencil: StencilRenderer, root: View) -> bool:
    """Whether nothing in a tree is sorted, uploaded or given uniforms by the moment."""
    if stencil.traced or type(stencil) is not StencilRenderer:
        return False
    screens, refractors = stencil.painter.screens, stencil.scene.refractors
    for view in root.walk():
        if view.layered or origin_for(view.position, stencil.painter.origin) != stencil.painter.origin:
            return False
        batches = [batch for batch, _, _ in stencil.draws[view]]
        batches += [stencil.scene.solos[child.aperture.entity] for child in view.children]
        for batch in batches:
            if batch.material.alpha == "blend" or batch.material.shader or batch.cut_by is not None:
                return False
            if batch.entity in screens or batch.entity in refractors:
                return False
    return True
