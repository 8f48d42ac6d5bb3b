"""The museum's colours and finishes."""

from tain import Material, Shader

NIGHT, MIST, IVORY, GOLD = "#0b0d22", "#b4bce0", "#f3e6cc", "#f2bd55"
WALNUT, VELVET, BRONZE, SLATE = "#54301e", "#b3182f", "#3f8f7c", "#2b2f45"
MOONLIGHT, CANDLELIGHT, SPELL = "#86b0ff", "#ffbf78", "#5ff2dc"
CALM, WARY, ALARMED = "#ffc93c", "#ff7a24", "#ff2f45"  # a guard's gaze
JEWELS = {
    "portraits": "#ff3060",
    "mirrors": "#4aa8ff",
    "sculptures": "#30e890",
    "doorways": "#d060ff",
    "monitors": "#ffb020",
    "pool": "#eaf4ff",
}

BAKED = Material(unlit=True)  # its light is in its vertex colours
GILT = Material(GOLD, unlit=True, shader="gilt.glsl")
CLOTH = Material(shader="figure.glsl")
NIGHT_SKY = Material(unlit=True, shader="night.glsl")


def glowing(color: str, strength: float = 2) -> Material:
    return Material(color, unlit=True, emissive=color, emissive_strength=strength)


def cut_stone(color: str) -> Material:
    return Material(color, emissive=color, emissive_strength=0.5, roughness=0.2)


def haze(color: str, opacity: float, shader: Shader | str | None = None) -> Material:
    """Light in the air. Sight passes through it."""
    return Material(color, unlit=True, opacity=opacity, casts_shadow=False, shader=shader)
