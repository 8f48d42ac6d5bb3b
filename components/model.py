"""A model from a file."""

from __future__ import annotations

import copy
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from tain.assets.cache import Asset
from tain.assets.models import model_asset
from tain.assets.models.clips import blend
from tain.assets.models.data import ModelData
from tain.components.mesh import Mesh
from tain.components.model_parts import FINISHES, Parts, blueprint_of, to_parts
from tain.components.playback import Clips, Cue, Layer, advanced, cued, to_clips, weights_of
from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.errors import NotFoundError, suggestion
from tain.core.fields import Field, Flag, Number, to_number, to_positive
from tain.core.folders import PathLike
from tain.core.maths import POSE, Array
from tain.core.registry import Record
from tain.core.schema import ColumnComponent, Component
from tain.core.world import World

_MOST_LISTED = 20  # names in an error


class Model(ColumnComponent):
    """A glTF, GLB, OBJ, STL or PLY file. Its parts become child entities, and copies share data and draw calls.

    A `Material`, `Mirror`, `Attenuated` or `Reflective` on the same entity goes on all of its surfaces.

    Attributes:
        path: The file. It reads as the loaded asset, whose own `path` says where that came from.
        fit: Scales it so that its longest side is this many metres, centres it, and stands it on y = 0.
        parts: Components for objects, bones or materials by name, such as `{"Glass": Mirror()}`. Give one or a list.
        clip: The animation that plays: a name, weights such as `{"Walk": 0.3, "Run": 0.7}`, or None to rest.
        speed: How fast it plays; 0 holds it, and less runs it backward.
        loop: Whether it starts again at its end.
        fade: The seconds over which a change of `clip` blends in.
    """

    _needs = (Transform,)
    _positional = 2
    path: Field[Asset[ModelData], PathLike | Asset[ModelData]] = Field(convert=model_asset)
    fit: Field[float | None, float | None] = Field(None, to_positive)
    parts: Field[Parts, Mapping[str, Any] | Parts] = Field((), to_parts)
    clip: Field[Clips | None, Clips | Mapping[str, float] | None] = Field(None, to_clips)
    speed: Number = Number(1)
    loop: Flag = Flag(True)
    fade: Number = Number(0.2, low=0)
    _entities = Field[tuple[Entity, ...], Any](())  # one for each slot of the blueprint
    _digest = Field[str, str]("")  # of the files that they were built from
    _finishes = Field[tuple[Component, ...], Any](())  # as they were last passed on to the surfaces
    _cue = Field[Cue | None, Cue | None](None)  # what the layers were set for
    _layers = Field[tuple[Layer, ...], Any](())
    _elapsed = Number(0)  # seconds since then
    _faded = Number(1)  # how far the layers' weights have gone toward their goals

    @property
    def data(self) -> ModelData:
        """What the file holds: `bounds`, `triangle_count`, `parts` and `clips`."""
        return self.path.value

    def part(self, name: str) -> Entity:
        """The entity of an object or bone, or of the first surface in a material."""
        _check_name(self.data, "part", name, self.data.parts)
        if self._record is None:
            raise NotFoundError("a Model has parts only while it is on an entity; spawn it first")
        self._update_parts(self.parts)
        return self._entities[blueprint_of(self.data).named(name)[0]]

    def play(
        self, clip: str | Mapping[str, float] | None, *, loop: bool = True, speed: float = 1, fade: float | None = None
    ) -> None:
        """Set `clip`, `loop`, `speed` and perhaps `fade`. A clip that is playing carries on, so this can be called
        every step; one that has finished starts again.
        """
        self.clip, self.loop, self.speed = clip, loop, speed
        if fade is not None:
            self.fade = fade
        if self.finished:
            self.time = self.data.clips[self._lead().name] * (self.speed < 0)

    @property
    def time(self) -> float:
        """Seconds into the clip, or into the weightiest of several. Assigning jumps there."""
        return self._lead().time

    @time.setter
    def time(self, seconds: float) -> None:
        seconds, playing = to_number(seconds), weights_of(self.clip)
        self._follow_cue()
        layers, _ = self._layers_now()
        self._layers = tuple(layer._replace(time=seconds) if layer.name in playing else layer for layer in layers)
        self._elapsed = 0
        self._pose()

    @property
    def finished(self) -> bool:
        """Whether a clip that does not loop has reached its end."""
        if self.loop or not (lead := self._lead()).goal:
            return False
        return (lead.time if self.speed < 0 else self.data.clips[lead.name] - lead.time) < 1e-6

    def _lead(self) -> Layer:
        playing = [layer for layer in self._layers_now()[0] if layer.goal]
        return max(playing, key=lambda layer: layer.goal, default=Layer("", 0, 0, False, 0, 0))

    def _wanted(self) -> Cue:
        return Cue(self.data.source.digest, self.clip, self.speed, self.loop)

    def _layers_now(self) -> tuple[tuple[Layer, ...], float]:
        """The layers that the fields call for, and how far they have faded. A model's first clip does not fade in."""
        durations = self.data.clips
        layers, faded = cued(advanced(self._layers, durations, self._elapsed), self._faded, self._wanted(), durations)
        return layers, faded if self._cue else 1

    def _follow_cue(self) -> None:
        """Set the layers anew if the fields have changed. It is no hook, since a live edit runs none."""
        cue, before = self._wanted(), self._cue
        if cue != before:
            if before and self._layers and before.digest != cue.digest:  # the old clips may have moved other parts
                self._write_poses(np.arange(len(self.data.rest_poses)))
            self._layers, self._faded = self._layers_now()
            self._cue, self._elapsed = cue, 0

    def _end_fade(self) -> None:
        """Drop the clips that have faded out, which leaves the parts that only they moved to scripts."""
        playing = weights_of(self.clip)
        self._layers = tuple(layer for layer in self._layers if layer.name in playing)

    def _pose(self) -> None:
        """Show the clips as they are now, without waiting for a step."""
        (layers, faded), data = self._layers_now(), self.data
        if layers:
            mix = [
                (data.animations[each.name], np.array([each.time]), np.array([each.weight(faded)])) for each in layers
            ]
            self._write_poses(*blend(data.rest_poses, mix))

    def _write_poses(self, places: Array, numbers: Array | None = None) -> None:
        """Set some of the numbers of the nodes' poses; by default, to what they are at rest."""
        if self._record is not None:
            self._update_parts(self.parts)
            numbers = self.data.rest_poses[places, None] if numbers is None else numbers
            write_poses(self._record.world, np.array([self._node_rows()], int).T, places, numbers)

    def _node_rows(self) -> list[int]:
        """The row of each node in its world's tables, or -1 for one that has been despawned."""
        assert self._record is not None
        records = map(self._record.world.find, self._entities[1 : len(self.data.nodes) + 1])
        return [-1 if record is None else record.row for record in records]

    def _update_parts(self, old_parts: Parts) -> None:
        """Bring the entities up to date with the file, `parts` and the finishes beside this."""
        record, data = self._record, self.data
        assert record is not None
        finishes, rebuilt = _finishes_in(record), self._digest != data.source.digest
        if finishes == self._finishes and old_parts is self.parts and not rebuilt:
            return
        blueprint, finishes = blueprint_of(data), tuple(map(copy.copy, finishes))
        if rebuilt:
            self._entities = blueprint.build(record.world, record.entity, self._entities)
            self._digest = data.source.digest
            self._place_root(record)
        old, new = blueprint.outfit(self._finishes, old_parts), blueprint.outfit(finishes, self.parts)
        blueprint.dress(record.world, self._entities, old, new, rebuilt)
        self._finishes = finishes

    def _place_root(self, record: Record) -> None:
        root = record.world.try_get(self._entities[0], Transform)
        if root is not None:
            root.scale, root.position = 1, (0, 0, 0)
            if self.fit is not None:
                low, high = self.data.bounds
                root.scale = scale = self.fit / (max(high - low) or self.fit)
                root.position = ((low + high) / 2).replace(y=low.y) * -scale

    def _write(self, field: Field[Any, Any], value: Any) -> None:
        if field.name in ("clip", "speed", "loop", "fade") and value == getattr(self, field.name):
            return  # scripts set these every step, and a change costs the animation its plan
        parts, clip = self.parts, self.clip
        super()._write(field, value)
        if self._record is not None and field.name in ("path", "fit", "parts"):
            self._update_parts(parts)
            self._place_root(self._record)
        elif field.name == "clip" and self._cue is None:  # no step has played it yet
            for name in weights_of(clip).keys() & self.data.animations.keys():
                self._write_poses(self.data.animations[name].places)
            self._pose()

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        _check_fields(self.data, self.parts, self.clip, siblings)

    def _changing(self, name: str, value: Any) -> None:
        if name == "clip":
            _check_fields(self.data, (), value, {})
        elif name in ("path", "parts"):
            data, parts = (value.value, self.parts) if name == "path" else (self.data, value)
            _check_fields(data, parts, self.clip, self._record or {})

    def _joined(self, record: Record) -> None:
        if not self._entities or record.world.parent(self._entities[0]) != record.entity:
            self._entities, self._digest = (), ""  # those of the model that this is a copy of, if any
            self._update_parts(self.parts)
            self._pose()

    def _leaving(self, record: Record) -> None:
        for entity in self._entities:
            record.world.despawn(entity)


def write_poses(world: World, node_rows: Array, places: Array, numbers: Array) -> None:
    """Set transforms from clips' numbers. Each array but `places` has a column for each copy of the model."""
    table, rows = world.table(Transform).numbers, node_rows[places // POSE]
    cells = rows + (places % POSE * table.shape[1])[:, None]
    if node_rows.min(initial=0) < 0:
        cells, numbers = cells[rows >= 0], numbers[rows >= 0]
    table.put(cells, numbers)
    world.touch(Transform)


def _finishes_in(siblings: Mapping[type, Any]) -> tuple[Component, ...]:
    """An entity's finishes, unless it has a mesh of its own for them."""
    return () if Mesh in siblings else tuple([siblings[kind] for kind in FINISHES if kind in siblings])


def _check_fields(data: ModelData, parts: Parts, clip: Clips | None, siblings: Mapping[type, Any]) -> None:
    for name in weights_of(clip):
        _check_name(data, "clip", name, data.animations)
    for name, _ in parts:
        _check_name(data, "part", name, data.parts)
    if (finishes := _finishes_in(siblings)) or parts:
        blueprint = blueprint_of(data)
        blueprint.check(blueprint.outfit(finishes, parts))


def _check_name(data: ModelData, what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        listed = ", ".join(map(repr, list(known)[:_MOST_LISTED])) + ", ..." * (len(known) > _MOST_LISTED)
        hint = suggestion(str(name), known)
        raise NotFoundError(f"{data.source.path.name} has no {what} {name!r}; it has {listed or 'none'}.{hint}")
