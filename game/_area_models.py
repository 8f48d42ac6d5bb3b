"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

from tain.assets.models import load_model
from tain.assets.models.data import ModelData
from tain.components.model import Model
from tain.components.model_parts import ModelPart
from tain.systems.models import play_clips, update_models

__all__: list[str] = ["Model", "ModelData", "ModelPart", "load_model"]
SYSTEMS: list[tuple[Any, str]] = [(update_models, "builtin"), (play_clips, "builtin")]  # (system, stage)
