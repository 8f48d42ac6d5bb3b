"""Captures what chrome sees, in reflection probes."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import count

import esper
import numpy as np

from tain.components.reflection import Reflective
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.render.canvas import Canvas
from tain.systems.render.cubes import Cube, given_cube
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device
from tain.systems.render.occlusion import OcclusionMaps, occlusion_strength
from tain.systems.render.particles import clouds_seen
from tain.systems.render.passes.uploads import measure_from
from tain.systems.render.probes import ProbeBinding, ProbeParameters
from tain.systems.render.replays import draw_tree
from tain.systems.render.shader_keys import ChromeKey
from tain.systems.render.stencil import Destination, StencilRenderer
from tain.systems.render.turns import Turns
from tain.systems.views.culling import VisibleSet, cull
from tain.systems.views.plan import Shot
from tain.systems.views.probes import ALL_FACES, Chrome, faces_for, find_chrome, pixels_across, resolution_for
from tain.systems.views.shared_probes import MOST_UNSHARED, Group, groups_of, own_captures
from tain.systems.views.view import Lens, View

_FIRST_SIDE = 64  # the most pixels along a side of a first capture, which is only ever seen in another reflection
_FEWEST_GLASS_STEPS = 6  # a lens magnifies the errors of a guess
_SHARED_SIDE = 128
_STEADY = 0.02  # radii in a frame; faces that were captured from places further apart would not meet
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
        self.faces: Sequence[int] = ()  # those that were wanted when it was last brought up to date
        self.centre: tuple[float, ...] = ()  # and where its owner was then
        self.occlusion = OcclusionMaps(device)

    def delete(self) -> None:
        self.cube.delete()
        self.canvas.delete()
        self.occlusion.delete()


class CubemapPass(esper.Processor):
    """Gives all chrome that a camera sees its probe, drawing only the faces that are needed and changed."""

    name = "cubemaps"

    def __init__(self) -> None:
        self._turns = Turns()

    def process(self, frame: Frame) -> None:
        # Off-screen, any frame may be the only one that is looked at.
        self._turns.start_frame(frame.quality.capture_lag if frame.window else 0)
        frame.probes = capture_probes(frame, frame.all_shots, turns=self._turns)


def capture_probes(
    frame: Frame, shots: Sequence[Shot], name: Hashable = None, turns: Turns | None = None
) -> dict[tuple[Entity, int], ProbeBinding]:
    """The probes that some shots need, by entity and level of view. Each `name` keeps probes of its own."""
    probes: dict[tuple[Entity, int], ProbeBinding] = {}
    frame.given_probes = {}
    if not frame.scene.has_chrome:
        return probes
    measure_from(frame, shots[0].origin)
    captures = _Captures(frame, shots, name, turns)
    traced = set(frame.traced)
    wanted: list[tuple[Entity, int, list[tuple[View, Lens]]]] = []
    for entity, chrome in captures.chromes.items():
        if entity in traced:
            continue
        if traced:
            frame.given_probes[entity] = captures.given(chrome)
        # Deep in subviews it has fewer bounces left to show, and those views get a capture of their own.
        viewers: dict[int, list[tuple[View, Lens]]] = {}
        for shot in shots:
            for view, seen in zip(shot.visible.views, shot.visible.seen[:, chrome.cluster].tolist(), strict=True):
                if seen and view.level < shot.camera.bounces:
                    viewers.setdefault(captures.bounces_left(view.level), []).append((view, shot.lens))
        wanted += [(entity, bounces, views) for bounces, views in viewers.items()]
    sharing = captures.sharing(wanted)
    for entity, bounces, views in wanted:
        chrome = captures.chromes[entity]
        if chrome.settings.cubemap:
            binding = captures.given(chrome)
        elif (entity, bounces) in sharing:
            binding = captures.shared(entity, bounces)
        else:
            binding = captures.live(chrome, views, bounces)
        probes |= {(entity, view.level): binding for view, _ in views}
    return probes


def capture(frame: Frame, entity: Entity) -> Array:
    """All six faces of an entity's cubemap at its full resolution, as half floats."""
    settings, captures = frame.world.get(entity, Reflective), _Captures(frame, frame.all_shots)
    if entity not in captures.chromes:
        raise ValueError(f"entity {entity} reflects nothing: it has no mesh, is hidden, or has a reflectivity of 0")
    probe = captures.final(captures.chromes[entity], settings.resolution, ALL_FACES, captures.bounces_left(0))
    return probe.cube.texture.read()


class _Captures:
    """One frame's captures. A final one shows other chrome by first captures, in which all chrome is matte."""

    def __init__(self, frame: Frame, shots: Sequence[Shot], name: Hashable = None, turns: Turns | None = None) -> None:
        self.frame, self.name, self._turns = frame, name, turns
        self.chromes = find_chrome(frame.world, frame.scene)
        self._bounces = max(shot.camera.bounces for shot in shots)
        self._occlusion = max(occlusion_strength(frame, shot) for shot in shots)
        self._screens = [frame.scene.cluster_of(frame.scene.solos[each]) for each in frame.painter.screens]
        self._screens_edition = next(_editions) if self._screens else 0  # their pictures are new in each frame
        self._wave_time = frame.world.time if any(each.waves for each in frame.scene.refractors.values()) else None
        self._firsts: dict[Entity, tuple[ProbeBinding, int]] = {}
        self._shared: set[_Probe] = set()  # those that are up to date

    @cached_property
    def _groups(self) -> dict[Entity, Group]:
        """Empty, unless there is a crowd."""
        live = [(entity, chrome) for entity, chrome in self.chromes.items() if not chrome.settings.cubemap]
        return groups_of(live) if len(live) > MOST_UNSHARED else {}

    def sharing(self, wanted: list[tuple[Entity, int, list[tuple[View, Lens]]]]) -> set[tuple[Entity, int]]:
        """Which entities, with how many bounces left, are too small in their views to get a capture of their own."""
        if not (wanted and self._groups):
            return set()
        live = (each for each in wanted if each[0] in self._groups)
        sizes = {(entity, bounces): pixels_across(self.chromes[entity], views) for entity, bounces, views in live}
        return set(sorted(sizes, key=sizes.__getitem__)[: -own_captures(len(self._groups))])

    def bounces_left(self, level: int) -> int:
        """How many more a ray has after it leaves chrome in a view of this level, as far as a capture shows them."""
        if len(self.chromes) == 1 and not self.frame.quality.capture_bounces:
            return 0  # nothing in its capture reflects, so one serves every level
        return max(min(self._bounces - level - 1, self.frame.quality.capture_bounces + 1), 0)

    def blurs(self, chrome: Chrome) -> bool:
        """Whether it reads blurred levels: to be rough, or to be as smooth as the edges around it."""
        return bool(chrome.settings.roughness) or self.frame.samples > 1

    def binding(
        self, chrome: Chrome, cube: Cube, centre: tuple[float, ...], marches: bool, first: bool = False
    ) -> ProbeBinding:
        frame, settings = self.frame, chrome.settings
        blurs = bool(settings.roughness) if first else self.blurs(chrome)
        if blurs:
            cube.prefilter(frame.painter)
        # A flat side magnifies what it reflects, and with it the gaps between steps.
        steps = 0 if first else frame.quality.march_steps * (3 if chrome.batch.geometry.normals is None else 1)
        steps = max(steps, _FEWEST_GLASS_STEPS) if chrome.is_glass and not first else steps
        parameters = ProbeParameters(
            key=ChromeKey(blurred=blurs, march_steps=steps if marches else None),
            tint=settings.tint.linear,
            reflectivity=settings.reflectivity,
            roughness=settings.roughness,
            centre=centre,
            side=cube.side,
        )
        return ProbeBinding(cube.texture, parameters)

    def given(self, chrome: Chrome) -> ProbeBinding:
        cubemap = chrome.settings.cubemap
        assert cubemap is not None
        cube = given_cube(self.frame.painter, cubemap)
        centre = tuple(chrome.centre.tolist())
        return self.binding(chrome, cube, centre, chrome.settings.parallax and cubemap.capture is not None)

    def live(self, chrome: Chrome, viewers: list[tuple[View, Lens]], bounces: int) -> ProbeBinding:
        faces = faces_for(chrome, self.frame.scene, viewers, self.blurs(chrome))
        side = resolution_for(chrome, pixels_across(chrome, viewers), self.frame.quality)
        probe = self.final(chrome, side, faces, bounces)
        return self.binding(chrome, probe.cube, probe.centre, chrome.settings.parallax)

    def shared(self, entity: Entity, bounces: int) -> ProbeBinding:
        chrome = self.chromes[entity]
        probe = self._of_group(entity, _SHARED_SIDE, self.blurs(chrome), bounces)
        return self.binding(chrome, probe.cube, probe.centre, chrome.settings.parallax)

    def _of_group(self, entity: Entity, side: int, mipmaps: bool, bounces: int) -> _Probe:
        host, left_out = self._groups[entity]
        probe = self._probe(host, ("shared", bounces), min(side, self.frame.quality.cubemap_size), mipmaps)
        if probe not in self._shared:
            self._shared.add(probe)
            self._refresh(host, probe, ALL_FACES, bounces, left_out)
        return probe

    def first(self, entity: Entity) -> tuple[ProbeBinding, object]:
        """How an entity reflects inside captures, and a value that differs whenever that does."""
        chrome = self.chromes[entity]
        settings = chrome.settings
        if settings.cubemap:
            return self.given(chrome), settings.cubemap.revision
        if entity not in self._firsts:
            if self._groups:
                probe = self._of_group(entity, _FIRST_SIDE, bool(settings.roughness), bounces=0)
            else:
                side = min(max(settings.resolution // 2, 1), _FIRST_SIDE, self.frame.quality.cubemap_size)
                probe = self._probe(chrome, "first", side, bool(settings.roughness))
                self._refresh(chrome, probe, ALL_FACES, bounces=0)
            binding = self.binding(chrome, probe.cube, probe.centre, settings.parallax, first=True)
            self._firsts[entity] = binding, probe.edition
        return self._firsts[entity]

    def final(self, chrome: Chrome, side: int, faces: Sequence[int], bounces: int) -> _Probe:
        probe = self._probe(chrome, bounces, side, self.blurs(chrome))
        self._refresh(chrome, probe, faces, bounces)
        return probe

    def _probe(self, chrome: Chrome, kind: object, side: int, mipmaps: bool) -> _Probe:
        key = ("probe", self.name, kind, chrome.batch.entity, side, mipmaps)
        return self.frame.targets.get(key, lambda: _Probe(self.frame.painter.device, side, mipmaps))

    def _due(self, chrome: Chrome, probe: _Probe, faces: Sequence[int]) -> Sequence[int]:
        """Those of the wanted faces that cannot keep their last capture for this frame."""
        centre, has_all = tuple(chrome.centre.tolist()), bool(probe.faces) and set(faces) <= set(probe.faces)
        if self._turns and self._turns.may_rest(probe) and has_all:
            for entity, _ in probe.sees:
                if entity in self.chromes:
                    self.first(entity)  # which would be freed if nothing asked for it
            return ()
        is_steady = has_all and math.dist(centre, probe.centre) < _STEADY * chrome.radius
        probe.faces, probe.centre = faces, centre
        return self._turns.share(faces) if self._turns and is_steady else faces

    def _refresh(
        self, chrome: Chrome, probe: _Probe, faces: Sequence[int], bounces: int, left_out: Array | None = None
    ) -> None:
        if not (faces := self._due(chrome, probe, faces)):
            return
        frame, scene, side = self.frame, self.frame.scene, probe.cube.side
        planner = frame.planner.planner
        subview_bounces = min(frame.quality.capture_bounces, bounces) if chrome.settings.sees_mirrors else 0
        gloss_revisions = [texture.image.revision for texture in frame.planner.subviews.gloss_maps.values()]
        occlusion = self._occlusion and (self._occlusion, scene.version)  # what is beside a face may shade it
        setting = (frame.light_state, frame.settings.clipping, gloss_revisions, subview_bounces, occlusion)
        particles = frame.painter.particles and frame.painter.particles.revision
        moving = (self._screens_edition, self._wave_time if subview_bounces else None, particles)
        state = (setting, planner, scene.version, faces, frame.world.stamp(Reflective), moving)
        if state == probe.state and all(self.first(entity)[1] == edition for entity, edition in probe.sees):
            return
        lenses = chrome.lenses(side)
        budget = frame.quality.views // 8
        roots = [planner.plan(lenses[face], subview_bounces, budget) for face in faces]
        visible = cull(scene, roots, (side, side), frame.settings.clips)
        starts = [number for number, view in enumerate(visible.views) if not view.level]
        has_subviews = len(visible.views) > len(roots)
        visible.seen[starts if has_subviews else slice(None), chrome.cluster] = False
        if left_out is not None:
            visible.seen[:, left_out] = False
        may_see_chrome = len(self.chromes) > 1 or has_subviews  # itself, in a mirror
        others = self._chrome_in(visible) if bounces and may_see_chrome else {}
        ends = [*starts[1:], len(visible.views)]
        seen_by_face = np.logical_or.reduceat(visible.seen, starts) if has_subviews else visible.seen
        stale, clouds = [], clouds_seen(frame.painter, visible, (side, side))
        signatures, all_subviews = scene.signatures(seen_by_face), [view.subview for view in visible.views]
        for number, face in enumerate(faces):
            root, start, end = roots[number], starts[number], ends[number]
            subviews = all_subviews[start:end]
            chrome_seen = self._versions_of(others, seen_by_face[number]) if others else []
            screens = self._screens_edition if self._screens and seen_by_face[number, self._screens].any() else 0
            shows_waves = self._wave_time is not None and any(each and each.composite.water for each in subviews)
            waves = self._wave_time if shows_waves else None
            drifting = particles if clouds and not clouds.keys().isdisjoint(visible.views[start:end]) else None
            contents = (signatures[number], chrome_seen, subviews, screens, waves, drifting)
            shown = (contents, setting, root.position, root.near)
            if shown != probe.shown[face]:
                stale.append((face, root, shown))
                frame.stats.views += end - start
        if stale:
            probes = {(entity, level): binding for entity, (binding, _) in others.items() for level in range(bounces)}
            ambient = probe.occlusion.draw_faces(frame, visible, side, self._occlusion) if self._occlusion else {}
            stencil = StencilRenderer(
                frame.painter, frame.lighting, probe.canvas, visible, bounces, probes, fine=False, ambient=ambient
            )
            for face, root, shown in stale:
                draw_tree(frame, stencil, root, lenses[face], Destination(probe.targets[face], "distance"))
                probe.shown[face] = shown
            probe.edition, probe.cube.filtered = next(_editions), False
            frame.stats.cube_faces += len(stale)
        probe.state, probe.sees = state, [(entity, edition) for entity, (_, edition) in others.items()]

    def _versions_of(self, others: Mapping[Entity, tuple[ProbeBinding, object]], seen: Array) -> list[object]:
        """What decides the look of the other chrome that is among some clusters."""
        in_sight = (each for entity, each in others.items() if seen[self.chromes[entity].cluster])
        return [(binding.parameters, edition) for binding, edition in in_sight]

    def _chrome_in(self, visible: VisibleSet) -> Mapping[Entity, tuple[ProbeBinding, object]]:
        seen = np.logical_or.reduce(visible.seen)
        return {entity: self.first(entity) for entity, other in self.chromes.items() if seen[other.cluster]}
