"""What is compared of the yard, from one version of the engine to the next."""

from tain import Text, Transform


def figures(world):
    poses = {str(entity): [*pose.position, *pose.quaternion] for entity, (pose,) in world.query(Transform)}
    return {
        "components": {str(e): sorted(type(c).__name__ for c in world.components(e)) for e in world.entities()},
        "score": world.get("score", Text).text,
        "poses": {entity: [round(float(number), 4) for number in pose] for entity, pose in poses.items()},
    }
