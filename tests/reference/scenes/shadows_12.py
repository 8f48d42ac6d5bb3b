from props import view

from tain import DirectionalLight, Material, Mesh, Mirror, Transform


def setup(world):
    view(world, (-0.2, 3.8, 7.33), (-0.71, 0.01, -0.25))
    world.spawn(DirectionalLight((-0.45, -0.77, -0.58), intensity=0.6))
    world.spawn(Mesh.plane(12, 12), Material(color="#c0c0c0"))
    world.spawn(
        Mesh.quad(3, 3),
        Material(),
        Transform((-2, 1.6, -2), (6.53, -21.28, 0)),
        Mirror(reflectivity=0.9, tint="#e8f0ff", throws_light=True),
    )
    world.spawn(
        Mesh.quad(3, 3),
        Material(),
        Transform((2, 1.6, -2), (-5.94, 24.36, 0)),
        Mirror(reflectivity=1, tint="#ffffff", throws_light=True),
    )
    world.spawn(Mesh.cube(0.9), Material(color="#e6194b"), Transform((-2.55, 1.12, 0.01), (16.18, 33.7, 0.74)))
    world.spawn(Mesh.sphere(0.5), Material(color="#911eb4"), Transform((1.92, 1.09, -0.33), (39.58, 16.95, 17.75)))
    world.spawn(Mesh.cube(0.6), Material(color="#e6194b"), Transform((-0.46, 0.46, -0.06), (24.86, 6.54, 27.87)))
    world.spawn(Mesh.teapot(0.8), Material(color="#f58231"), Transform((0.33, 0.91, -0.75), (24.3, 26.73, 18.78)))
