"""A model from a file."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Protocol

from tain.assets.cache import Asset
from tain.assets.models import model_asset
from tain.assets.models.data import ModelData
from tain.components.model_parts import Fixtures, Parts, blueprint_of, finishes_in, to_parts
from tain.components.playback import Clips, Cue, Layer, advanced, cued, to_clips, weights_of
from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.errors import NotFoundError, suggestion
from tain.core.fields import Field, Flag, Number, internal, to_number, to_positive
from tain.core.folders import PathLike
from tain.core.limits import LAMPS, SUNS
from tain.core.record import Record
from tain.core.schema import ColumnComponent, Component

_BUILT_FROM = ("path", "fit", "parts", "lights", "camera", "turn_around")
_MOST_LISTED = 20  # names in an error


class ModelBuilder(Protocol):
    """The service that makes and poses a model's parts the moment that it is spawned or changed."""

    def update_parts(self, model: Model, old_parts: Parts) -> None:
        """Bring its entities up to date with its file, its `parts` and the finishes beside it."""

    def fit(self, model: Model) -> None:
        """Scale, place and turn it as its fields and the components around it ask."""

    def follow_cue(self, model: Model) -> None:
        """Set its layers to what its fields ask for."""

    def pose(self, model: Model, dropped: Clips | None = None) -> None:
        """Show its clips as they are now, with what only the `dropped` ones moved at rest."""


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
        lights: Whether the file's lights shine.
        camera: The name of one of the file's cameras, to look through it.
        turn_around: Whether it is turned so that its +Z lies along the entity's forward, -Z. By default a glTF model
            is, from when it gets a `Character` or is told to `face` or `look_at` a point.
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
    lights: Flag = Flag(False)
    camera: Field[str | None, str | None] = Field(None, str)
    turn_around: Field[bool | None, bool | None] = Field(None, Flag(False).convert)
    entities = internal(Field[tuple[Entity, ...], Any](()))  # one for each slot of the blueprint
    digest = internal(Field[str, str](""))  # of the files that they were built from
    finishes = internal(Field[tuple[Component, ...], Any](()))  # as they were last passed on to the surfaces
    cue = internal(Field[Cue | None, Cue | None](None))  # what the layers were set for
    layers = internal(Field[tuple[Layer, ...], Any](()))
    elapsed = internal(Number(0))  # seconds since then
    faded = internal(Number(1))  # how far the layers' weights have gone toward their goals
    fixtures = internal(Field[Fixtures, Any](()))  # as they were last given to the parts
    steered = internal(Flag(False))  # whether it has ever been a character or been aimed

    @property
    def data(self) -> ModelData:
        """What the file holds: `bounds`, `triangle_count`, `parts`, `clips`, `lights` and `cameras`."""
        return self.path.value

    @property
    def fit_scale(self) -> float:
        """What `fit` multiplies the file's lengths by."""
        if self.fit is None:
            return 1.0
        low, high = self.data.bounds
        return self.fit / (max(high - low) or self.fit)

    @property
    def turned(self) -> bool:
        """Whether it is turned around just now."""
        return self.steered and self.data.faces_back if self.turn_around is None else self.turn_around

    def part(self, name: str) -> Entity:
        """The entity of an object or bone, or of the first surface in a material."""
        _check_name(self.data, "part", name, self.data.parts)
        if (builder := self._builder()) is None:
            raise NotFoundError("a Model has parts only while it is on an entity; spawn it first")
        builder.update_parts(self, self.parts)
        return self.entities[blueprint_of(self.data).named(name)[0]]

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
        if builder := self._builder():
            builder.follow_cue(self)
        layers, self.faded = self.layers_now()
        self.layers = tuple(layer._replace(time=seconds) if layer.name in playing else layer for layer in layers)
        self.cue, self.elapsed = self.wanted_cue, 0
        if builder:
            builder.pose(self)

    @property
    def finished(self) -> bool:
        """Whether a clip that does not loop has reached its end."""
        if self.loop or not (lead := self._lead()).goal:
            return False
        return (lead.time if self.speed < 0 else self.data.clips[lead.name] - lead.time) < 1e-6

    @property
    def wanted_cue(self) -> Cue:
        """What its fields ask it to play."""
        return Cue(self.data.source.digest, self.clip, self.speed, self.loop)

    def layers_now(self) -> tuple[tuple[Layer, ...], float]:
        """The clips that count just now, and how far they have faded. A model's first clip does not fade in."""
        durations = self.data.clips
        layers, faded = cued(advanced(self.layers, durations, self.elapsed), self.faded, self.wanted_cue, durations)
        return layers, faded if self.cue else 1

    def _lead(self) -> Layer:
        playing = [layer for layer in self.layers_now()[0] if layer.goal]
        return max(playing, key=lambda layer: layer.goal, default=Layer("", 0, 0, False, 0, 0))

    def _builder(self) -> ModelBuilder | None:
        return None if self._record is None else self._record.world.service(ModelBuilder)  # type: ignore[type-abstract]

    def _write(self, field: Field[Any, Any], value: Any) -> None:
        if field.name in ("clip", "speed", "loop", "fade") and value == getattr(self, field.name):
            return  # scripts set these every step, and a change costs the animation its plan
        parts, clip = self.parts, self.clip
        super()._write(field, value)
        if field.name in _BUILT_FROM and (builder := self._builder()):
            builder.update_parts(self, parts)
            builder.fit(self)
        elif field.name == "clip" and self.cue is None and (builder := self._builder()):  # no step has played it yet
            builder.pose(self, dropped=clip)

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        _check_fields(self.data, self.parts, self.clip, siblings)
        _check_fixtures(self.data, self.lights, self.camera)

    def _changing(self, name: str, value: Any) -> None:
        if name == "clip":
            _check_fields(self.data, (), value, {})
        elif name in ("path", "parts"):
            data, parts = (value.value, self.parts) if name == "path" else (self.data, value)
            _check_fields(data, parts, self.clip, self._record or {})
            _check_fixtures(data, self.lights, self.camera)
        elif name in ("lights", "camera"):
            _check_fixtures(self.data, name == "lights" and value, value if name == "camera" else None)

    def _joined(self, record: Record) -> None:
        has_parts = self.entities and record.world.parent(self.entities[0]) == record.entity
        if not has_parts and (builder := self._builder()):
            self.entities, self.digest = (), ""  # those of the model that this is a copy of, if any
            self.fixtures, self.steered = (), False
            builder.update_parts(self, self.parts)
            builder.pose(self)

    def _need_replaced(self, record: Record) -> None:
        if builder := self._builder():
            builder.fit(self)

    def _leaving(self, record: Record) -> None:
        for entity in self.entities:
            record.world.despawn(entity)


def _check_fields(data: ModelData, parts: Parts, clip: Clips | None, siblings: Mapping[type, Any]) -> None:
    for name in weights_of(clip):
        _check_name(data, "clip", name, data.animations)
    for name, _ in parts:
        _check_name(data, "part", name, data.parts)
    if (finishes := finishes_in(siblings)) or parts:
        blueprint = blueprint_of(data)
        blueprint.check(blueprint.overrides(finishes, parts))


def _check_fixtures(data: ModelData, lights: bool, camera: str | None) -> None:
    if camera is not None:
        _check_name(data, "camera", camera, data.cameras)
    if lights:
        suns = sum(light.kind == "directional" for light in data.lights.values())
        SUNS.check(suns)
        LAMPS.check(len(data.lights) - suns)


def _check_name(data: ModelData, what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        listed = ", ".join(map(repr, list(known)[:_MOST_LISTED])) + ", ..." * (len(known) > _MOST_LISTED)
        hint = suggestion(str(name), known)
        raise NotFoundError(f"{data.source.path.name} has no {what} {name!r}; it has {listed or 'none'}.{hint}")
