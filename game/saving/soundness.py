"""Checks that the values of a loaded game make sense together, where a later step would trip over them."""

from tain.components.model import Model
from tain.components.model_parts import blueprint_of
from tain.components.portal import Portal, partner_of
from tain.core.world import World


def check_sound(world: World) -> None:
    """Raise a `ValueError` that names the first thing that is wrong."""
    for entity, (portal,) in world.query(Portal):
        partner_of(world.record(entity), portal.to)
    for entity, (model,) in world.query(Model):
        is_built = model.digest == model.data.source.digest
        if is_built and len(model.entities) != len(blueprint_of(model.data).slots):
            raise ValueError(f"the Model of entity {entity} has not as many parts as its file")
