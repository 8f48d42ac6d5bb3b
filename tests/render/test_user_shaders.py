import numpy as np
import pytest
from render.stage import BLACK, BLUE, GREEN, RED, count, cube_over_floor, flat, linear, middle, stage, where

from tain import (
    DirectionalLight,
    Environment,
    Fog,
    LiveLevel,
    Material,
    Mesh,
    Mirror,
    PointLight,
    PostEffect,
    Reflective,
    Shader,
    ShaderError,
    Texture,
    Transform,
)

INK = "uniform vec3 ink;\nvoid surface(inout Surface s) {\n    s.color = ink;\n}\n"


@pytest.fixture
def glsl(tmp_path):
    def write(text, name="user.glsl"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_a_surface_function_shows_in_mirrors_and_cubemaps(shoot, glsl):
    world = cube_over_floor()
    world.get("cube", Material).shader = Shader(glsl(INK), ink="lime")
    picture = shoot(world)
    assert min(count(picture[:64], GREEN), count(picture[64:], GREEN)) > 300
    world.get("cube", Transform).position = (0, 3, 9)
    world.get("cube", Transform).scale = 3
    world.spawn(Mesh.sphere(1.5), Transform((0, 1.5, 0)), Reflective())
    assert count(shoot(world), GREEN) > 10


def test_each_material_has_its_own_parameters(shoot, glsl):
    world, path = stage(), glsl(INK)
    for x, parameters in ((-1.5, {"ink": "red"}), (0, {}), (1.5, {"ink": (0, 0, 1)})):
        world.spawn(Mesh.cube(), flat("white", shader=Shader(path, **parameters)), Transform((x, 0, 0)))
    assert [tuple(shoot(world)[64, x]) for x in (45, 96, 147)] == [RED, BLACK, BLUE]


def test_a_shader_can_read_a_texture_and_the_time(shoot, glsl):
    path = glsl(
        "uniform sampler2D paint;\nvoid surface(inout Surface s) { s.color = texture(paint, s.uv).rgb * time; }"
    )
    world = stage()
    world.spawn(Mesh.cube(), flat("white", shader=Shader(path, paint=Texture(np.full((1, 1, 3), GREEN, np.uint8)))))
    world.run(0.5)
    assert linear(middle(shoot(world))) == pytest.approx([0, 0.5, 0], abs=0.01)


def test_a_texture_that_is_not_given_is_black(shoot, glsl):
    path = glsl("uniform sampler2D paint;\nvoid surface(inout Surface s) { s.color = texture(paint, s.uv).rgb; }")
    world, red = stage(background="blue"), Texture(np.full((1, 1, 3), RED, np.uint8))
    for x, parameters in ((-1.5, {}), (0, {"paint": red}), (1.5, {})):
        world.spawn(Mesh.cube(), flat("white", texture=red, shader=Shader(path, **parameters)), Transform((x, 0, 0)))
    assert [tuple(shoot(world)[64, x]) for x in (45, 96, 147)] == [BLACK, RED, BLACK]


def test_holes_that_move_with_time_are_in_the_shadow_too(shoot, glsl):
    world = stage()
    world.spawn(DirectionalLight((0, -1, -1)))
    world.spawn(Mesh.quad(9, 9), Transform((0, 0, -1)))
    dissolving = flat("red", shader=glsl("void surface(inout Surface s) { s.alpha = step(time, s.uv.x); }"))
    world.spawn(Mesh.quad(2, 1), dissolving, Transform((0, 1, 0.5)))
    whole = count(shoot(world), BLACK)
    world.run(0.5)
    assert count(shoot(world), BLACK) == pytest.approx(whole / 2, rel=0.1)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("camera", [{}, {"ortho_height": 4}])
def test_a_post_effect_reads_colour_and_depth(renderer, shoot, glsl, samples, camera):
    renderer.samples = samples
    path = glsl(
        "uniform float far;\nvec3 effect(vec2 uv) { return vec3(0.0, scene_color(uv).r, scene_depth(uv) / far); }"
    )
    world = stage(**camera)
    world.spawn(Mesh.cube(2), flat("red"))
    world.add("camera", PostEffect(Shader(path, far=10)))
    assert linear(middle(shoot(world))) == pytest.approx([0, 1, 0.4], abs=0.01)


def test_a_file_as_editors_save_it_compiles(shoot, glsl):
    world = stage()
    path = glsl("\ufeff#version 330 core\r\n// é\r\nuniform float time;\r\n" + INK.replace("\n", "\r\n"))
    world.spawn(Mesh.cube(), flat("white", shader=Shader(path, ink="red")))
    assert middle(shoot(world)) == RED


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("void surface(inout Surface s) {\n\n    s.color = nothing;\n}", 3, "nothing"),
        ("void surfase(inout Surface s) {}", None, "void surface"),
        ("void surface(inout Surface s) {", None, "brace"),
        ("void surface(inout Surface s) {} /* left open", 1, "comment"),
        ("// not /* this\n/* nor\nthis */ void surface(inout Surface s) {}\n/*/\n\n", 4, "comment"),
    ],
)
def test_a_bad_shader_is_named_with_its_line_and_leaves_the_picture(renderer, shoot, glsl, text, line, words):
    world = cube_over_floor()
    before = shoot(world)
    world.get("cube", Material).shader = path = glsl(text)
    for _ in range(2):
        with pytest.raises(ShaderError, match=words) as caught:
            renderer.draw(world)
    assert (caught.value.path, caught.value.line) == (path, line)
    assert (renderer.read() == before).all()


@pytest.mark.parametrize("shine", [Reflective(0.01), Mirror(0.01)])
def test_a_shader_may_use_names_that_the_engines_own_have(shoot, glsl, shine):
    names = "#define TINT 1.0\nconst float STEP = 1.0, FLAT = 1.0;\nstruct Sun { float x; };\n"
    names += "float shade() { return TINT; }\n"
    path = glsl(names + "void surface(inout Surface s) { s.color = vec3(0.0, STEP * FLAT * shade(), 0.0); }")
    world = stage()
    world.spawn(Mesh.cube(), flat("red", shader=path), shine)
    assert middle(shoot(world)) == pytest.approx(GREEN, abs=2)


def test_a_file_full_of_unclosed_comments_is_refused(renderer, glsl):
    world = cube_over_floor()
    world.get("cube", Material).shader = glsl("/* " * 200_000)
    with pytest.raises(ShaderError, match=r"user\.glsl"):
        renderer.draw(world)


def test_wrong_parameters_are_named(renderer, glsl):
    with pytest.raises(ValueError, match=r"no uniform 'inc'.*'ink'"):
        Shader(glsl(INK), inc=1)
    world = cube_over_floor()
    world.get("cube", Material).shader = Shader(glsl(INK), ink=1)
    with pytest.raises(ShaderError, match="'ink' takes 3 numbers"):
        renderer.draw(world)


def test_a_saved_shader_takes_effect_and_a_bad_save_keeps_the_last_good_one(renderer, shoot, glsl):
    glsl(INK)
    level = glsl(
        "from tain import *\ndef setup(world):\n"
        "    world.spawn(Mesh.sphere(), Material(unlit=True, shader=Shader('user.glsl', ink='red')))\n",
        "level.py",
    )
    with LiveLevel(level) as live:

        def save(text):
            glsl(text)
            live.world.query(Material)[0][1][0].shader.source.refresh()
            return middle(shoot(live.world))

        assert middle(shoot(live.world)) == RED
        assert save(INK.replace("= ink", "= ink.grb")) == GREEN
        objects = renderer.gl_objects
        assert save(INK.replace("= ink", "= = ink")) == GREEN
        assert renderer.shader_error.line == 3
        assert save(INK.replace("= ink", "= ink.bgr")) == BLUE
        assert renderer.shader_error is None
        assert renderer.gl_objects == objects


@pytest.mark.parametrize(
    "declaration",
    [
        "// Sun, Lamp and LightBlock\nconst float X = 1.0;",
        "#define position 7\n#define color 8\n#define height 9\n#define uv2 1\n#define X 1.0",
        "struct Lamp { float x; };\nfloat add_light(Lamp l) { return l.x; }\n#define X add_light(Lamp(1.0))",
        "const float time = 1.0, resolution = 1.0, MIRROR = 1.0;\n#define X (time * resolution * MIRROR)",
        "uniform float speed, time;\nuniform vec2 resolution;\n#define X (1.0 + speed * time * resolution.x)",
        "float mix = 1.0, texture = 1.0, v_color = 1.0, tone_filmic = 1.0;\n#define X (mix * texture * v_color)",
    ],
)
def test_no_word_in_a_shader_collides_with_the_engines(shoot, glsl, declaration):
    uniforms = ("u_first", "u_depth", "u_texture", "shade", "FOG", "a_position")
    text = (
        f"{declaration}\nuniform float {', '.join(uniforms)};\nfloat all() {{ return X * {' * '.join(uniforms)}; }}\n"
    )
    values = dict.fromkeys(uniforms, 1)
    surface = glsl(text + "void surface(inout Surface s) { s.emissive = vec3(0.0, all(), 0.0); }")
    effect = glsl(text + "vec3 effect(vec2 uv) { return scene_color(uv).grb * all(); }", "effect.glsl")
    world = stage()
    world.spawn(DirectionalLight())
    world.spawn(PointLight(), Transform((0, 1, 2)))
    world.spawn(Mesh.cube(), Material("black", shader=Shader(surface, **values)))
    world.add("camera", PostEffect(Shader(effect, **values)))
    assert middle(shoot(world)) == RED


@pytest.mark.parametrize("textures", [13, 16, 17, 40])
def test_every_sampler_is_read_or_the_shader_is_refused(renderer, shoot, glsl, textures):
    names = [f"layer{number}" for number in range(textures)]
    total = " + ".join(f"texture({name}, s.uv).rgb" for name in names)
    path = glsl(
        f"uniform sampler2D {', '.join(names)};\nvoid surface(inout Surface s) {{ s.color = ({total}) / 20.0; }}"
    )
    images = {name: Texture(np.full((1, size, 3), GREEN, np.uint8)) for size, name in enumerate(names, 1)}
    world = stage()
    world.spawn(Mesh.cube(), flat("white", shader=Shader(path, **images)))
    if textures <= 16:
        assert linear(middle(shoot(world))) == pytest.approx([0, textures / 20, 0], abs=0.01)
    else:
        with pytest.raises(ShaderError, match=r"user\.glsl: too many samplers.* 16 textures"):
            renderer.draw(world)


def test_a_shader_may_discard_and_then_read_a_texture(shoot, glsl):
    path = glsl(
        "uniform sampler2D paint;\nvoid surface(inout Surface s) {\n"
        "    if (s.uv.x < 0.5) discard; else s.color = vec3(1.0);\n    s.color *= texture(paint, s.uv).rgb;\n}"
    )
    world = stage(background="blue")
    world.spawn(Mesh.quad(4, 4), flat("black", shader=Shader(path, paint=Texture(np.full((4, 4, 3), RED, np.uint8)))))
    assert [tuple(shoot(world)[64, x]) for x in (95, 96)] == [BLUE, RED]


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("camera", [{}, {"ortho_height": 6}])
@pytest.mark.parametrize("tilt", [0, 3, -4])
def test_a_shaders_normal_bends_a_mirrors_reflection_as_tilting_it_would(renderer, shoot, glsl, samples, camera, tilt):
    def image_of_a_card(material, turn):
        world = stage(**camera)
        world.spawn(Mesh.quad(9, 9), material, Mirror(), Transform(rotation=(0, turn, 0)))
        world.spawn(Mesh.quad(1.5, 1.5), flat("red"), Transform((0, 0, 6), (0, 180, 0)))
        pixels = np.argwhere(where(shoot(world), RED))
        return [*pixels.min(0), *pixels.max(0)]

    renderer.samples = samples
    path = glsl("uniform float turn;\nvoid surface(inout Surface s) { s.normal = vec3(sin(turn), 0.0, cos(turn)); }")
    bent = image_of_a_card(flat("black", shader=Shader(path, turn=np.radians(tilt))), 0)
    assert bent == pytest.approx(image_of_a_card(flat("black"), tilt), abs=1.5)


@pytest.mark.parametrize("alpha", ["cutout", "blend"])
def test_a_shader_works_on_a_material_that_has_everything(renderer, shoot, glsl, alpha):
    image, renderer.samples = np.full((4, 4, 4), (128, 128, 255, 250), np.uint8), 4
    maps = dict.fromkeys(("texture", "normal_map", "metal_rough_map", "occlusion_map", "emissive_map"), image)
    path = glsl("void surface(inout Surface s) { if (s.uv.x > 0.9) discard; s.emissive = vec3(9.0, 0.0, 0.0); }")
    world = stage()
    world.add("environment", Environment(sky=np.full((4, 8, 3), 1.1, np.float32)))
    world.spawn(DirectionalLight(), Fog("blue", 0.01))
    world.spawn(PointLight(), Transform((0, 1, 2)))
    world.spawn(Mesh.quad(400, 400), Material(opacity=0.5), Transform((0, 0, -100)))
    material = Material(shader=path, alpha=alpha, metallic=1, emissive="white", double_sided=True, **maps)
    world.spawn(Mesh.cube(2), material, Mirror(0.2, gloss_map=image[:2], roughness=0.2, fresnel=True))
    red, green, _ = middle(shoot(world))
    assert red == 255 > green
