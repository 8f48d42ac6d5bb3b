"""Mesa accepts newer GL than it was asked for, but macOS does not."""

import itertools
import re
from pathlib import Path

import pytest

# Each of these has been checked against the OpenGL 3.3 core specification. Check a new one before adding it.
GL_3_3 = """
BeginQuery ClearStencil EndQuery GenQueries GetQueryObjectui64v
ActiveTexture AttachShader BindBuffer BindBufferRange BindFramebuffer BindSampler BindTexture BindVertexArray
BlendFuncSeparate BlitFramebuffer BufferData CopyBufferSubData
CheckFramebufferStatus Clear ClearBufferfv ClearDepth ColorMask
CompileShader CreateProgram CreateShader CullFace DeleteBuffers DeleteFramebuffers DeleteProgram DeleteSamplers
DeleteShader DeleteTextures DeleteVertexArrays DepthFunc DepthMask DepthRange Disable DrawArrays DrawBuffer
DrawElementsInstanced Enable EnableVertexAttribArray Flush FramebufferTexture2D FramebufferTextureLayer FrontFace
GenBuffers GenFramebuffers GenSamplers GenTextures GenVertexArrays GenerateMipmap GetActiveUniform GetIntegerv
GetProgramInfoLog GetProgramiv GetShaderInfoLog GetShaderiv GetString GetTexImage GetUniformBlockIndex
GetUniformLocation LinkProgram PixelStorei PolygonOffset ReadBuffer ReadPixels SamplerParameterf SamplerParameteri
Scissor ShaderSource StencilFunc StencilMask StencilOp TexBuffer TexImage2D TexImage2DMultisample TexImage3D
TexParameteri Uniform1fv Uniform1i Uniform1iv Uniform2fv Uniform2iv Uniform3fv Uniform3iv Uniform4fv Uniform4iv
BlendEquationSeparate DrawBuffers GetError GetMultisamplefv MultiDrawArrays PointSize SampleMaski
UniformBlockBinding UniformMatrix3fv UseProgram VertexAttribPointer Viewport
"""
ROOT = Path(__file__).resolve().parents[2]
SOURCE = [
    path for folder in ("game", "systems", "components", "assets", "core") for path in (ROOT / folder).rglob("*.py")
]


def calls(path):
    return set(re.findall(r"\bgl([A-Z][a-z]\w+)", path.read_text(encoding="utf-8")))


def test_every_gl_call_is_in_3_3_core():
    assert set().union(*map(calls, SOURCE)) == set(GL_3_3.split())


def test_only_the_gl_package_calls_gl():
    assert {path.parent for path in SOURCE if calls(path)} == {ROOT / "systems" / "render" / "gl"}


@pytest.mark.parametrize("path", sorted((ROOT / "shaders").glob("*.[fgv]*")), ids=lambda path: path.name)
def test_no_shader_asks_for_more_or_writes_depth(path):
    text = path.read_text(encoding="ascii", errors="replace")
    assert not re.search(r"#version|#extension", text)
    # Writing depth loses the early tests. What has been traced has no triangles to take a depth from.
    assert ("gl_FragDepth" in text) == (path.name == "traced.frag")


def kept_lines(text, defines):
    """The lines of GLSL that the preprocessor keeps. It knows only what varyings.glsl uses."""
    keeping = []
    for line in text.splitlines():
        directive, _, rest = line.partition("//")[0].strip().partition(" ")
        if directive in ("#if", "#ifdef"):
            condition = f"defined({rest})" if directive == "#ifdef" else rest
            condition = re.sub(r"defined\((\w+)\)", lambda name: str(int(name[1] in defines)), condition)
            condition = re.sub(r"[A-Z]\w+", lambda name: str(int(name[0] in defines)), condition)
            keeping.append(eval(re.sub("!(?!=)", " not ", condition).replace("&&", " and ").replace("||", " or ")))
        elif directive == "#else":
            keeping[-1] = not keeping[-1]
        elif directive == "#endif":
            keeping.pop()
        elif all(keeping) and not directive.startswith("#"):
            yield f"{directive} {rest}"


def test_no_variant_has_more_varyings_than_3_3_promises():
    text = (ROOT / "shaders" / "varyings.glsl").read_text(encoding="ascii")
    conditions = " ".join(re.findall(r"^#if(?:def)? ([^/\n]*)", text, re.MULTILINE))
    switches = sorted(set(re.findall(r"[A-Z]\w+", conditions)) - {"SURFACE", "MASK", "FLAT", "HIT"})  # a hit has none
    for chosen in itertools.product((False, True), repeat=len(switches)):
        defines = {"SURFACE", "FLAT", *itertools.compress(switches, chosen)}
        if {"SUN_ALONE", "LAMPS"} <= defines:
            continue
        kept = " ".join(kept_lines(text, defines))
        vectors = len(re.findall(r"\bv_\w+", kept)) + 2 * kept.count("[MORE_UVS]")  # seven maps may need three pairs
        assert 4 * (vectors + 1) <= 60, defines  # unpacked, as some drivers count, and with the clip distances


@pytest.mark.parametrize("left_out", ["chrome.glsl", "composite.glsl"])  # no draw is both chrome and over a subview
def test_the_fullest_variant_has_no_more_samplers_than_3_3_promises(left_out):
    def included(name):
        text = "" if name == left_out else (ROOT / "shaders" / name).read_text(encoding="utf-8")
        return text + "".join(map(included, re.findall(r'#include "(.+)"', text)))

    declarations = " ".join(re.findall(r"uniform \w*sampler\w+ (.*);", included("mesh.frag")))
    assert 10 < len(set(re.findall(r"u_\w+", declarations))) <= 16
