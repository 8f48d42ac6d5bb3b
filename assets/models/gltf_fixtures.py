"""glTF's lights and cameras as arguments for components."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tain.assets.models.data import Light
from tain.assets.models.gltf_document import Document, extension, pick, sized
from tain.core.maths import to_srgb

_LIGHTS = "KHR_lights_punctual"
_LUMENS_PER_WATT = 683
_DIMMEST_IN_LUMENS = 100  # Blender can also export without units, and then its lights are weaker than this
_WIDEST_SPOT = 160  # degrees
_ENDLESS = 10_000  # metres, for a camera that has no far plane


@dataclass
class _Cone:
    innerConeAngle: float = 0
    outerConeAngle: float = math.pi / 4


@dataclass
class _Light:
    type: str = "point"
    name: str = ""
    color: list[float] | None = None
    intensity: float = 1
    spot: _Cone = field(default_factory=_Cone)


@dataclass
class _Lights:
    lights: list[_Light] = field(default_factory=list)


@dataclass
class _LightReference:
    light: int | None = None


class Fixtures:
    """The lights and cameras that a document's nodes refer to."""

    def __init__(self, document: Document) -> None:
        self._cameras, self._lights = document.root.cameras, extension(document.root, _LIGHTS, _Lights).lights
        brightest = max((light.intensity for light in self._lights), default=0)
        from_watts = "Blender" in (document.root.asset.generator or "") and brightest >= _DIMMEST_IN_LUMENS
        # In glTF a light of π shows white paint as white, which ours does at 1.
        self._unit = math.pi * (_LUMENS_PER_WATT if from_watts else 1)

    def light(self, node: Any) -> tuple[Light | None, str]:
        """A node's light, if it has one, and a name for it."""
        number = extension(node, _LIGHTS, _LightReference).light
        if number is None:
            return None, ""
        light = pick(self._lights, number, "light")
        if light.type not in ("directional", "point", "spot"):
            raise ValueError(f"light {number} is of the unknown type {light.type!r:.40}")
        color = to_srgb(np.clip(sized(light.color, (1, 1, 1), "a light's color"), 0, 1))
        arguments = {"color": color.tolist(), "intensity": max(light.intensity, 0) / self._unit}
        if light.type == "spot":
            outer = min(max(light.spot.outerConeAngle, 1e-3), math.radians(_WIDEST_SPOT / 2))
            softness = float(np.clip(1 - light.spot.innerConeAngle / outer, 0, 1))
            arguments |= {"angle": min(math.degrees(2 * outer), _WIDEST_SPOT), "softness": softness}
        return Light(light.type, arguments), light.name or f"light {number}"

    def camera(self, node: Any) -> tuple[dict[str, float] | None, str]:
        """A node's camera, if it has one, and a name for it. The window decides how wide it sees."""
        if node.camera is None:
            return None, ""
        camera = pick(self._cameras, node.camera, "camera")
        lens = camera.orthographic if camera.type == "orthographic" else camera.perspective
        if lens is None:
            raise ValueError(f"camera {node.camera} has no {camera.type!r:.40} settings")
        near = max(lens.znear or 0, 1e-3)
        arguments = {"near": near, "far": max(lens.zfar or _ENDLESS, 2 * near)}
        if lens is camera.orthographic:
            arguments["ortho_height"] = 2 * abs(lens.ymag or 1)
        else:
            arguments["fov"] = min(max(math.degrees(lens.yfov or 1), 0.01), 179)
        return arguments, camera.name or f"camera {node.camera}"
