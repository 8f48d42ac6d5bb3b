"""Captures what curved mirrors see."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import count

import esper

from tain.components.reflection import Reflective
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.render.canvas import Canvas
from tain.systems.render.cubes import Cube, given_cube
from tain.systems.render.drawable import defines_of
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device
from tain.systems.render.tree import Shine, Tree
from tain.systems.views.culling import Sight, cull
from tain.systems.views.finish import switches
from tain.systems.views.probes import ALL_FACES, Chrome, faces_for, find_chrome, resolution_for
from tain.systems.views.view import Lens, View

_FIRST_SIDE = 64  # the most pixels along a side of a first capture, which is only ever seen in another reflection
_editions = count(1)


class _Probe:
    """A live cubemap, and what each of its faces last showed."""

    def __init__(self, device: Device, side: int, mipmaps: bool) -> None:
        self.cube, self.canvas = Cube(device, "half", side, mipmaps), Canvas(device, (side, side))
        self.targets = [self.canvas.over(self.cube.texture, face) for face in ALL_FACES]
        self.shown: list[object] = [None] * 6
        self.state: object = None
        self.sees: list[tuple[Entity, object]] = []
        self.edition = 0

    def delete(self) -> None:
        self.cube.delete()
        self.canvas.delete()


class CubemapPass(esper.Processor):
    """Gives each curved mirror that a camera sees its `Shine`, drawing only the faces that are needed and changed."""

    name = "cubemaps"

    def process(self, frame: Frame) -> None:
        frame.shines = {}
        if not frame.scene.has_chrome:
            return
        captures = _Captures(frame)
        for entity, chrome in captures.chromes.items():
            # Deep in mirrors it has fewer bounces left to show, and those views get a capture of their own.
            viewers: dict[int, list[tuple[View, Lens]]] = {}
            for shot in frame.shots:
                for view, seen in zip(shot.sight.views, shot.sight.seen[:, chrome.cluster].tolist(), strict=True):
                    if seen and view.level < shot.camera.bounces:
                        viewers.setdefault(captures.bounces_left(view.level), []).append((view, shot.lens))
            for bounces, views in viewers.items():
                shine = captures.given(chrome) if chrome.settings.cubemap else captures.live(chrome, views, bounces)
                frame.shines |= {(entity, view.level): shine for view, _ in views}


def capture(frame: Frame, entity: Entity) -> Array:
    """All six faces of an entity's cubemap at its full resolution, as half floats."""
    settings, captures = frame.world.get(entity, Reflective), _Captures(frame)
    if entity not in captures.chromes:
        raise ValueError(f"entity {entity} reflects nothing: it has no mesh, is hidden, or has a reflectivity of 0")
    probe = captures.final(captures.chromes[entity], settings.resolution, ALL_FACES, captures.bounces_left(0))
    return probe.cube.texture.read()


class _Captures:
    """One frame's captures. A final one shows other chrome by first captures, in which all chrome is matte."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.chromes = find_chrome(frame.world, frame.scene)
        self._bounces = max(shot.camera.bounces for shot in frame.shots)
        self._firsts: dict[Entity, tuple[Shine, int]] = {}

    def bounces_left(self, level: int) -> int:
        """How many more a ray has after it leaves chrome in a view of this level, as far as a capture shows them."""
        return max(min(self._bounces - level - 1, self.frame.quality.capture_bounces + 1), 0)

    def blurs(self, chrome: Chrome) -> bool:
        """Whether it reads blurred levels: to be rough, or to be as smooth as the edges around it."""
        return bool(chrome.settings.roughness) or self.frame.samples > 1

    def shine(self, chrome: Chrome, cube: Cube, marches: bool, first: bool = False) -> Shine:
        frame, settings = self.frame, chrome.settings
        blurs = bool(settings.roughness) if first else self.blurs(chrome)
        if blurs:
            cube.prefilter(frame.painter)
        # A flat side magnifies what it reflects, and with it the gaps between steps.
        steps = 0 if first else frame.quality.march_steps * (3 if chrome.batch.look.geometry.normals is None else 1)
        features = {
            "CHROME": True,
            "BLURRED": blurs,
            "ALL_REFLECTION": settings.reflectivity == 1,
            f"MARCH_STEPS={steps}": marches,
        }
        numbers = (
            *(*settings.tint.linear, settings.reflectivity),
            *(*chrome.centre.tolist(), settings.roughness),
            *(math.log2(cube.side), 0, 0, 0),
        )
        sampler = frame.painter.images.sampler("trilinear" if blurs else "linear")
        return Shine(cube.texture, sampler, defines_of(features), numbers)

    def given(self, chrome: Chrome) -> Shine:
        cubemap = chrome.settings.cubemap
        assert cubemap is not None
        cube = given_cube(self.frame.painter, cubemap)
        return self.shine(chrome, cube, chrome.settings.parallax and cubemap.capture is not None)

    def live(self, chrome: Chrome, viewers: list[tuple[View, Lens]], bounces: int) -> Shine:
        faces = faces_for(chrome, self.frame.scene, viewers, self.blurs(chrome))
        probe = self.final(chrome, resolution_for(chrome, viewers, self.frame.quality), faces, bounces)
        return self.shine(chrome, probe.cube, chrome.settings.parallax)

    def first(self, entity: Entity) -> tuple[Shine, object]:
        """How an entity shines inside captures, and a value that differs whenever that does."""
        chrome = self.chromes[entity]
        settings = chrome.settings
        if settings.cubemap:
            return self.given(chrome), settings.cubemap.revision
        if entity not in self._firsts:
            side = min(max(settings.resolution // 2, 1), _FIRST_SIDE, self.frame.quality.cubemap_size)
            probe = self._probe(chrome, "first", side, bool(settings.roughness))
            self._refresh(chrome, probe, ALL_FACES, bounces=0)
            self._firsts[entity] = self.shine(chrome, probe.cube, settings.parallax, first=True), probe.edition
        return self._firsts[entity]

    def final(self, chrome: Chrome, side: int, faces: Sequence[int], bounces: int) -> _Probe:
        probe = self._probe(chrome, bounces, side, self.blurs(chrome))
        self._refresh(chrome, probe, faces, bounces)
        return probe

    def _probe(self, chrome: Chrome, kind: object, side: int, mipmaps: bool) -> _Probe:
        key = ("probe", kind, chrome.batch.entity, side, mipmaps)
        return self.frame.targets.get(key, lambda: _Probe(self.frame.painter.device, side, mipmaps))

    def _refresh(self, chrome: Chrome, probe: _Probe, faces: Sequence[int], bounces: int) -> None:
        frame, scene, side = self.frame, self.frame.scene, probe.cube.side
        clipping = switches(frame.world).clipping
        mirror_bounces = min(frame.quality.capture_bounces, bounces) if chrome.settings.sees_mirrors else 0
        setting = (frame.light_state, scene.finishes, clipping, mirror_bounces)
        state = (setting, scene.version, faces, frame.world.stamp(Reflective))
        if state == probe.state and all(self.first(entity)[1] == edition for entity, edition in probe.sees):
            return
        lenses = chrome.lenses(side)
        budget = frame.quality.views // 8
        roots = [scene.planner.plan(lenses[face], mirror_bounces, budget) for face in faces]
        if not roots:
            return
        sight = cull(scene, roots, (side, side), clipping != "off")
        starts = [number for number, view in enumerate(sight.views) if not view.level]
        sight.seen[starts, chrome.cluster] = False
        others = self._chrome_in(sight) if bounces else {}
        stale = []
        for face, root, start, end in zip(faces, roots, starts, [*starts[1:], len(sight.views)], strict=True):
            seen = sight.seen[start:end].max(0)
            shining = [
                (shine.role, shine.numbers, edition)
                for entity, (shine, edition) in others.items()
                if seen[self.chromes[entity].cluster]
            ]
            shown = (setting, root.matrix.tobytes(), scene.signature(seen), shining)
            if shown != probe.shown[face]:
                stale.append((face, root, shown))
                frame.stats.views += end - start
        if stale:
            shines = {(entity, level): shine for entity, (shine, _) in others.items() for level in range(bounces)}
            tree = Tree(frame.painter, frame.lighting, probe.canvas, sight, bounces, shines, fine=False)
            for face, root, shown in stale:
                tree.draw(root, lenses[face], probe.targets[face], "STORES_DISTANCE")
                probe.shown[face] = shown
            probe.edition, probe.cube.filtered = next(_editions), False
            frame.stats.cube_faces += len(stale)
        probe.state, probe.sees = state, [(entity, edition) for entity, (_, edition) in others.items()]

    def _chrome_in(self, sight: Sight) -> Mapping[Entity, tuple[Shine, object]]:
        seen = sight.seen.max(0)
        return {entity: self.first(entity) for entity, other in self.chromes.items() if seen[other.cluster]}
