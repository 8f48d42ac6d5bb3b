"""tain: a Python game engine whose mirrors are right."""

from tain.assets import patterns
from tain.assets.melody import melody
from tain.assets.models import load_model
from tain.assets.models.data import ModelData
from tain.assets.shader import Shader
from tain.assets.sounds import SAMPLE_RATE, sound_clip, tone
from tain.assets.texture import Cubemap, Texture
from tain.components.actions import Actions
from tain.components.body import Body, Gravity
from tain.components.camera import Camera, PostEffect
from tain.components.character import Character, PlayerControls
from tain.components.collider import Collided, Collider, TriggerEntered, TriggerLeft
from tain.components.controls import FlyControls, OrbitControls
from tain.components.flow import ChangeLevel, Fade
from tain.components.form import Button, Changed, Checkbox, Clicked, Slider, Submitted, TextField
from tain.components.game_cameras import FirstPersonCamera, FollowCamera
from tain.components.joints import Hinge, Rope, Spring, Weld
from tain.components.lighting import DirectionalLight, Environment, Fog, PointLight, SpotLight
from tain.components.material import Material
from tain.components.mesh import Mesh, Morph
from tain.components.model import Model
from tain.components.model_parts import ModelPart
from tain.components.motion import Bounce, Orbit, Spin
from tain.components.particles import Particles
from tain.components.portal import Portal, Teleported
from tain.components.reflection import Attenuated, Lesson, Mirror, Reflective
from tain.components.refraction import Glass, Water
from tain.components.saving import SaveFailed, SaveOutdated, Unsaved
from tain.components.screen import Screen
from tain.components.settings import OpenSettings, SettingsClosed
from tain.components.sound import Music, Sound, SoundLoop, Volume
from tain.components.timing import Lifetime, Timer, TimerDone
from tain.components.transform import Hidden, Parent, Transform
from tain.components.tween import Tween
from tain.components.ui import Image, Panel, Text
from tain.components.window import Quit, WindowSettings
from tain.core.entity import Entity
from tain.core.errors import AssetError, LevelError, LimitError, NotFoundError, StateError
from tain.core.fields import Flag, Integer, Number, Paint, Vector
from tain.core.folders import save_folder
from tain.core.schema import ColumnComponent, Component
from tain.core.state.classes import formerly
from tain.core.state.snapshot import Snapshot
from tain.core.vector import Color, Vec3
from tain.live.live_level import LiveLevel
from tain.playing.loop import Loop
from tain.playing.recording import replay
from tain.playing.report import FrameReport, frame_report
from tain.saving.document import SaveError
from tain.saving.games import load_game, save_game
from tain.saving.progress import read_progress, write_progress
from tain.scripts.faults import Fault
from tain.scripts.world import World, load, new_world
from tain.systems.audio.sound import sounds_played
from tain.systems.collision.contacts import collisions, touching
from tain.systems.collision.overlaps import overlapping
from tain.systems.devices.keyboard import key_label
from tain.systems.flow.hints import key_labels
from tain.systems.flow.menus import MenuStyle, menu, pause_menu
from tain.systems.flow.showing import set_shown, show_text
from tain.systems.interface.focus import pointer_over_ui, ui_box
from tain.systems.paths.finding import find_path
from tain.systems.raycast.picking import Ray, mouse_ray, pick, to_screen
from tain.systems.raycast.rays import Hit, ray_legs, ray_path, raycast
from tain.systems.render.errors import GraphicsError, ShaderError
from tain.systems.render.renderer import Renderer
from tain.systems.settings.menu import settings_menu
from tain.systems.sight.area import field_of_view
from tain.systems.sight.seeing import Sighting, can_see
from tain.systems.subviews.mirror import mirror_planes
from tain.systems.views.plan import plan_views
from tain.systems.views.quality import QUALITIES, Quality
from tain.systems.views.sources import add_subview_source
from tain.systems.views.subview import Composite, Subview
from tain.window import play
from tain.writeback.answers import ValueSource

__all__ = [
    "QUALITIES",
    "SAMPLE_RATE",
    "Actions",
    "AssetError",
    "Attenuated",
    "Body",
    "Bounce",
    "Button",
    "Camera",
    "ChangeLevel",
    "Changed",
    "Character",
    "Checkbox",
    "Clicked",
    "Collided",
    "Collider",
    "Color",
    "ColumnComponent",
    "Component",
    "Composite",
    "Cubemap",
    "DirectionalLight",
    "Entity",
    "Environment",
    "Fade",
    "Fault",
    "FirstPersonCamera",
    "Flag",
    "FlyControls",
    "Fog",
    "FollowCamera",
    "FrameReport",
    "Glass",
    "GraphicsError",
    "Gravity",
    "Hidden",
    "Hinge",
    "Hit",
    "Image",
    "Integer",
    "Lesson",
    "LevelError",
    "Lifetime",
    "LimitError",
    "LiveLevel",
    "Loop",
    "Material",
    "MenuStyle",
    "Mesh",
    "Mirror",
    "Model",
    "ModelData",
    "ModelPart",
    "Morph",
    "Music",
    "NotFoundError",
    "Number",
    "OpenSettings",
    "Orbit",
    "OrbitControls",
    "Paint",
    "Panel",
    "Parent",
    "Particles",
    "PlayerControls",
    "PointLight",
    "Portal",
    "PostEffect",
    "Quality",
    "Quit",
    "Ray",
    "Reflective",
    "Renderer",
    "Rope",
    "SaveError",
    "SaveFailed",
    "SaveOutdated",
    "Screen",
    "SettingsClosed",
    "Shader",
    "ShaderError",
    "Sighting",
    "Slider",
    "Snapshot",
    "Sound",
    "SoundLoop",
    "Spin",
    "SpotLight",
    "Spring",
    "StateError",
    "Submitted",
    "Subview",
    "Teleported",
    "Text",
    "TextField",
    "Texture",
    "Timer",
    "TimerDone",
    "Transform",
    "TriggerEntered",
    "TriggerLeft",
    "Tween",
    "Unsaved",
    "ValueSource",
    "Vec3",
    "Vector",
    "Volume",
    "Water",
    "Weld",
    "WindowSettings",
    "World",
    "add_subview_source",
    "can_see",
    "collisions",
    "field_of_view",
    "find_path",
    "formerly",
    "frame_report",
    "key_label",
    "key_labels",
    "load",
    "load_game",
    "load_model",
    "melody",
    "menu",
    "mirror_planes",
    "mouse_ray",
    "new_world",
    "overlapping",
    "patterns",
    "pause_menu",
    "pick",
    "plan_views",
    "play",
    "pointer_over_ui",
    "ray_legs",
    "ray_path",
    "raycast",
    "read_progress",
    "replay",
    "save_folder",
    "save_game",
    "set_shown",
    "settings_menu",
    "show_text",
    "sound_clip",
    "sounds_played",
    "to_screen",
    "tone",
    "touching",
    "ui_box",
    "write_progress",
]
