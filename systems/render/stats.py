"""What a frame cost."""

from dataclasses import dataclass, field


@dataclass
class FrameStats:
    """Counts and times of one frame.

    Attributes:
        views: Cameras, subviews, cube faces and shadow maps drawn.
        draw_calls: Calls that drew something.
        triangles: Triangles sent, in all views.
        uploads: Meshes, textures and arrays of instances sent to the device.
        shadow_maps: Shadow maps drawn again; a point light has six.
        cube_faces: Faces of cubemaps drawn again.
        rays: Rays followed on the traced tier, in packets of 64.
        seconds: Time by pass, as Python saw it. The driver may still be drawing when a pass ends.
    """

    views: int = 0
    draw_calls: int = 0
    triangles: int = 0
    uploads: int = 0
    shadow_maps: int = 0
    cube_faces: int = 0
    rays: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
