from props import view

from tain import DirectionalLight, Material, Mesh, Mirror, PointLight, Transform


def setup(world):
    view(world, (-2.11, 1.86, 6.79), (-0.69, 0.07, -0.2))
    world.spawn(DirectionalLight((0.84, -0.78, -0.51), intensity=0.6))
    world.spawn(PointLight("#ffe0c0", 5), Transform((0.15, 3.28, 0.35)))
    world.spawn(Mesh.plane(12, 12), Material(color="#c0c0c0"))
    world.spawn(
        Mesh.quad(3, 3),
        Material(),
        Transform((-2, 1.6, -2), (-3.46, 26.58, 0)),
        Mirror(reflectivity=0.9, tint="#ffffff", throws_light=True),
    )
    world.spawn(
        Mesh.quad(3, 3),
        Material(),
        Transform((2, 1.6, -2), (10.01, -18.39, 0)),
        Mirror(reflectivity=0.9, tint="#e8f0ff", throws_light=True),
    )
    world.spawn(Mesh.cube(0.9), Material(color="#911eb4"), Transform((0.76, 1.18, 1.56), (35.2, 3.47, 24.23)))
    world.spawn(Mesh.sphere(0.5), Material(color="#f58231"), Transform((-0.67, 0.6, -0.26), (11.2, 37.78, 32.72)))
    world.spawn(Mesh.cube(0.6), Material(color="#3cb44b"), Transform((2.04, 0.31, -0.12), (28.2, 12.47, 30.61)))
    world.spawn(Mesh.teapot(0.8), Material(color="#e6194b"), Transform((-0.52, 1.02, 0.29), (6.45, 12.2, 32.5)))
