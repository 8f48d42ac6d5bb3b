"""Small model files for the tests to load."""

import base64
import io
import json
import struct

import numpy as np
import PIL.Image

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
SQUARE_INDICES = [0, 1, 2, 0, 2, 3]
SQUARE_UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
QUARTER_TURN = (0, 0, 0.5**0.5, 0.5**0.5)  # about +Z
_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def png(pixels):
    file = io.BytesIO()
    PIL.Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def surfaces(model):
    return [surface for node in model.nodes for surface in node.surfaces]


def area_vectors(model):
    """Each triangle's normal, as long as its area."""
    corners = np.concatenate([s.geometry.vertices[s.geometry.triangles] for s in surfaces(model)]).astype(float)
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


class Gltf:
    """A glTF document under construction. Each method returns the number of what it adds."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.blob = b""
        self.more_buffers = []

    def add(self, kind, **entry):
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        start, self.blob = len(self.blob), self.blob + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, rows, kind="f4", **more):
        rows = np.array(rows, kind).reshape(len(rows), -1)
        shape = {"componentType": _COMPONENTS[kind], "count": len(rows), "type": _TYPES[rows.shape[1]]}
        return self.add("accessors", bufferView=self.view(rows.tobytes()), **shape, **more)

    def primitive(self, points=SQUARE, indices=SQUARE_INDICES, attributes=None, **more):
        position = points if isinstance(points, int) else self.accessor(points)
        indexed = {} if indices is None else {"indices": self.accessor(indices, "u2")}
        return {"attributes": {"POSITION": position, **(attributes or {})}, **indexed, **more}

    def mesh(self, *arguments, **more):
        return self.add("meshes", primitives=[self.primitive(*arguments, **more)])

    def node(self, **entry):
        return self.add("nodes", **entry)

    def texture(self, pixels, **more):
        image = self.add("images", bufferView=self.view(png(pixels)), mimeType="image/png")
        return self.add("textures", source=image, **more)

    def clip(self, name, *tracks):
        """Each track is (node, path, times, values), and perhaps an interpolation."""
        samplers = [
            {"input": self.accessor(times), "output": self.accessor(values), "interpolation": (*how, "LINEAR")[0]}
            for _, _, times, values, *how in tracks
        ]
        channels = [{"sampler": n, "target": {"node": node, "path": path}} for n, (node, path, *_) in enumerate(tracks)]
        return self.add("animations", name=name, samplers=samplers, channels=channels)

    def save(self, path, uri=None):
        """Write a .glb, or a .gltf whose buffer is a data URI unless the caller keeps it at `uri`."""
        buffer = self.json.setdefault("buffers", [{}, *self.more_buffers])[0]
        buffer.update(byteLength=len(self.blob), uri=uri)
        if path.suffix.lower() == ".glb":
            del buffer["uri"]
            text = json.dumps(self.json).encode()
            text += b" " * (-len(text) % 4)
            chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.blob), b"BIN\0")
            path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.blob)) + chunks + self.blob)
        else:
            buffer["uri"] = uri or "data:application/octet-stream;base64," + base64.b64encode(self.blob).decode()
            path.write_text(json.dumps(self.json, ensure_ascii=False), encoding="utf-8")
        return path


def square(**primitive):
    gltf = Gltf()
    gltf.node(name="Square", mesh=gltf.mesh(**primitive))
    return gltf


def arm():
    """A 1 x 2 strip whose top edge follows the bone "Elbow" at y = 1. "Bend" turns that left; "Slide" and "Rise" move
    "Shoulder" 2 m along x and 4 m along y. Each lasts a second.
    """
    gltf = Gltf()
    pulls = {
        "JOINTS_0": gltf.accessor([(0, 0, 0, 0)] * 2 + [(1, 0, 0, 0)] * 2, "u1"),
        "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 4),
    }
    red = gltf.add(
        "materials",
        pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1]},
        extensions={"KHR_materials_unlit": {}},
        doubleSided=True,
    )
    mesh = gltf.mesh(np.multiply(SQUARE, (1, 2, 1)) - (0.5, 0, 0), attributes=pulls, material=red)
    elbow = gltf.node(name="Elbow", translation=[0, 1, 0])
    shoulder = gltf.node(name="Shoulder", children=[elbow])
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[1, 3, 1] = -1
    skin = gltf.add("skins", joints=[shoulder, elbow], inverseBindMatrices=gltf.accessor(binds))
    gltf.node(name="Sleeve", mesh=mesh, skin=skin)
    gltf.clip("Bend", (elbow, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN]))
    gltf.clip("Slide", (shoulder, "translation", [0, 1], [(0, 0, 0), (2, 0, 0)]))
    gltf.clip("Rise", (shoulder, "translation", [0, 1], [(0, 0, 0), (0, 4, 0)]))
    return gltf


OBJ = """\
# two objects
mtllib things.mtl
o Floor
v 0 0 0
v 2.5 0 0
v 2.5 0 -1.5
v 0 0 -1.5
vt 0 0
vt 1 0
vt 1 1
vt 0 1
vn 0 1 0
usemtl Red paint
f 1/1/1 2/2/1 3/3/1 4/4/1
o Sign
v 0 1 0
v 1 1 0
v 0 2.25 0
usemtl Glass
s 1
f -3 -2 -1
"""
MTL = """\
newmtl Red paint
Kd 1 0.5 0
Ks 0.5 0.5 0.5
Ns 250
newmtl Glass
d 0.25
Ke 0 2 0
"""
STL = """\
solid wedge
facet normal 0 0 0
 outer loop
  vertex 0 0 0
  vertex 1.5e0 0 0
  vertex 0 2 0
 endloop
endfacet
endsolid wedge
"""
PLY_POINTS = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (1, 0.5, 0), (0, 2, 0), (0, -1, 0)]
PLY_FACES = [(0, 5, 1), (0, 1, 2, 3, 4)]  # of area 1 and 2.5


def ply(form, faces=PLY_FACES):
    header = (
        f"ply\nformat {form} 1.0\ncomment test\nelement vertex 6\nproperty float x\nproperty float y\n"
        "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nproperty short flags\nend_header\n"
    )
    rows = [("3f3B", (*point, 255, 128, 0)) for point in PLY_POINTS]
    rows += [(f"B{len(face)}ih", (len(face), *face, 7)) for face in faces]
    if form == "ascii":
        return (header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    return header.encode() + b"".join(struct.pack("<>"["big" in form] + codes, *row) for codes, row in rows)


def binary_stl(header=b"solid but binary"):
    return struct.pack("<80sI12fH", header, 1, 0, 0, 0, 0, 0, 0, 1.5, 0, 0, 0, 2, 0, 0)


def radiance(packed=True):
    """Two rows of eight: the first 1, 0.5 and 0.25 throughout, the second with red from 0 to 56."""
    header = b"#?RADIANCE\n# made by a test\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n"
    if not packed:
        return header + bytes([128, 64, 32, 129] * 8) + b"".join(bytes([8 * n, 0, 0, 136]) for n in range(8))
    first = [2, 2, 0, 8, 136, 128, 136, 64, 136, 32, 136, 129]
    return header + bytes([*first, 2, 2, 0, 8, 8, *range(0, 64, 8), 136, 0, 136, 0, 131, 136, 133, 136])


def widening(weight=0, **mesh):
    """A square from -0.5 to 0.5 whose targets "Wide" and "Tall" make it 3 m across or high. "Widen" takes 2 s."""
    gltf, points = Gltf(), np.subtract(SQUARE, (0.5, 0.5, 0))
    targets = [{"POSITION": gltf.accessor(points * stretch)} for stretch in ((2, 0, 0), (0, 2, 0))]
    red = {"baseColorFactor": [1, 0, 0, 1]}
    material = gltf.add("materials", pbrMetallicRoughness=red, extensions={"KHR_materials_unlit": {}}, doubleSided=True)
    primitive = gltf.primitive(points, targets=targets, material=material)
    names = {"targetNames": ["Wide", "Tall"]}
    gltf.add("meshes", **{"primitives": [primitive], "weights": [weight, 0], "extras": names, **mesh})
    gltf.clip("Widen", (gltf.node(name="Face", mesh=0), "weights", [0, 2], [0, 0, 1, 0]))
    return gltf


def ktx2(blocks):
    """A UASTC image of a row of 4 x 4 blocks, each of one RGBA colour."""
    data = b"".join((0x17 | int.from_bytes(bytes(rgba), "little") << 5).to_bytes(16, "little") for rgba in blocks)
    with_alpha = struct.pack("<HBB4xII", 0, 127, 3, 0, 2**32 - 1)
    description = struct.pack("<IIHH4B4B8B", 44, 0, 2, 40, 166, 1, 2, 0, 3, 3, 0, 0, 16, *[0] * 7) + with_alpha
    header = struct.pack("<13I2Q", 0, 1, 4 * len(blocks), 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0)
    level = struct.pack("<3Q", 160, len(data), len(data))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + header + level + description + bytes(12) + data


def packed_with_draco(points=SQUARE, indices=SQUARE_INDICES, **attributes):
    import DracoPy

    gltf, arrays = Gltf(), dict(enumerate(attributes.values(), 1))
    data = DracoPy.encode(np.array(points, "f4"), np.reshape(indices, (-1, 3)), 16, generic_attributes=arrays or None)
    (position,) = {each["unique_id"] for each in DracoPy.decode(data).attributes} - arrays.keys()
    kinds = {"POSITION": np.array(points, "f4"), **attributes}
    accessors = {
        name: gltf.add(
            "accessors",
            componentType=_COMPONENTS[rows.dtype.str[1:]],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            normalized=name == "COLOR_0",
        )
        for name, rows in kinds.items()
    }
    packing = {"bufferView": gltf.view(data), "attributes": dict(zip(kinds, [position, *arrays], strict=True))}
    corners = gltf.add("accessors", componentType=5125, count=np.size(indices), type="SCALAR")
    primitive = {"attributes": accessors, "indices": corners, "extensions": {"KHR_draco_mesh_compression": packing}}
    gltf.node(mesh=gltf.add("meshes", primitives=[primitive]))
    gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    return gltf


def packed_with_meshopt(name="EXT_meshopt_compression"):
    import meshopt

    gltf = Gltf()
    gltf.json["extensionsRequired"] = [name]
    gltf.more_buffers = [{"byteLength": 60, "extensions": {name: {"fallback": True}}}]
    points = meshopt.encode_filter_exp(np.multiply(SQUARE, 2), 16)
    streams = [
        (points, {"mode": "ATTRIBUTES", "byteStride": 12, "filter": "EXPONENTIAL"}, 5126, "VEC3"),
        (np.array(SQUARE_INDICES, "u2"), {"mode": "TRIANGLES", "byteStride": 2}, 5123, "SCALAR"),
    ]
    for rows, packing, component, shape in streams:
        view = gltf.view(meshopt.encode_gltf_buffer(rows, packing["mode"]))
        packing |= gltf.json["bufferViews"][view] | {"count": len(rows)}
        gltf.json["bufferViews"][view] = {"buffer": 1, "byteLength": rows.nbytes, "extensions": {name: packing}}
        gltf.add("accessors", bufferView=view, componentType=component, count=len(rows), type=shape)
    gltf.node(mesh=gltf.add("meshes", primitives=[{"attributes": {"POSITION": 0}, "indices": 1}]))
    return gltf


def lit_room(generator="hand", lumens=1):
    """A square with a lamp, a spot, a sun that shines along -X, and two cameras."""
    gltf = square()
    lights = [
        {"type": "point", "color": [1, 0, 0], "intensity": 2 * np.pi * lumens},
        {"type": "spot", "name": "Torch", "spot": {"innerConeAngle": np.pi / 12, "outerConeAngle": np.pi / 6}},
        {"type": "directional", "intensity": np.pi * lumens},
    ]
    gltf.json["asset"]["generator"] = generator
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    for number, node in enumerate([{"name": "Lamp"}, {}, {"name": "Sun", "rotation": [0, 0.5**0.5, 0, 0.5**0.5]}]):
        gltf.node(**node, translation=[0, 0, 2], extensions={"KHR_lights_punctual": {"light": number}})
    wide = gltf.add("cameras", type="perspective", perspective={"yfov": np.pi / 3, "znear": 0.5})
    flat = gltf.add("cameras", type="orthographic", orthographic={"xmag": 1, "ymag": 2, "znear": 0, "zfar": 9})
    gltf.node(name="Wide", camera=wide, translation=[0, 0, 5])
    gltf.node(name="Plan", camera=flat)
    return gltf
