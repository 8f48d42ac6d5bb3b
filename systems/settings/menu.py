"""Opens and closes the settings menu, and acts on what the player does in it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tain.assets.sounds import tone
from tain.components.flow import PauseMenu
from tain.components.form import CONTROLS, Changed, Checkbox, Clicked
from tain.components.saving import Unsaved
from tain.components.settings import OpenSettings, SettingsClosed, SettingsMenu
from tain.components.sound import Sound
from tain.components.transform import Hidden
from tain.components.ui import Panel, Text
from tain.components.window import WindowSettings
from tain.core.entity import Entity
from tain.core.folders import checked_game_name
from tain.core.input import KEYS
from tain.core.lookup import newest
from tain.core.schedule import only_with
from tain.core.vector import ColorLike
from tain.core.world import World
from tain.systems.flow.fades import is_fading_out
from tain.systems.settings.choices import apply_choices, bound_keys, choose_option, follow_game, option
from tain.systems.settings.pages import PREFIX, VOLUMES, Pages, Rebind, percent
from tain.systems.settings.pausing import hold_pause
from tain.systems.settings.rebinding import give_key, is_pad
from tain.systems.settings.store import Choices, SettingsStore

_ORDER = 1000  # over a game's own widgets


def settings_menu(
    world: World,
    game_name: str,
    *,
    key: str | Iterable[str] | None = ("escape", "pad_start"),
    actions: Mapping[str, str] | None = None,
    accent: ColorLike = "#2f6fe4",
) -> Entity:
    """Give a level a menu of volume, quality, fullscreen and keys, and put the player's earlier choices in force.

    Call it in the `setup` of each level. It returns the menu's entity, which is `Hidden` while the menu is closed.
    `OpenSettings` opens it. While it is open the world is paused, and the game sees no keys.

    Args:
        world: One with the standard systems.
        game_name: The choices are kept in this game's `save_folder`.
        key: What opens and closes it, or None. With Esc among them, the menu has a button that quits the game.
        actions: Those that the player may rebind, in order, with their labels. By default all of `Actions`, and of
            `PlayerControls` as "walk_forward", "walk_back", "walk_left", "walk_right" and "jump".
        accent: The colour of what is chosen.
    """
    store = world.service(SettingsStore)
    if store is None:
        raise RuntimeError("a settings menu needs the standard systems; make the world with new_world() or load()")
    if world.having(SettingsMenu):
        raise RuntimeError("this level has a settings menu already; emit OpenSettings() to open it")
    menu = SettingsMenu(checked_game_name(game_name), key=key or (), actions=actions, accent=accent)
    root = world.spawn(menu, Panel("black", 0.5, fill=True, order=_ORDER), Hidden(), Unsaved(), name="settings_menu")

    def take_choices() -> None:
        """After `setup`, so that they are not what the level declares."""
        if menu := world.try_get(root, SettingsMenu):
            menu.options, menu.bindings = store.read(game_name)
            follow_game(world, root, menu)

    if world.after_setup is None:
        take_choices()
    else:
        world.after_setup.append(take_choices)
    return root


def show_fullscreen(world: World, fullscreen: bool) -> None:
    """For the window: have an open menu show what Alt+Enter or the command line has done."""
    menu, window = newest(world, SettingsMenu), newest(world, WindowSettings)
    if menu and menu.is_open and window and window.fullscreen != fullscreen:
        window.fullscreen = fullscreen


def recall_choices(world: World) -> None:
    """For the loop, between steps: give back the player's choices if a rewind or a `restore` has undone them."""
    menu, store = newest(world, SettingsMenu), world.service(SettingsStore)
    if menu and store and not menu.unkept and (latest := store.read(menu.game_name)) != (menu.options, menu.bindings):
        menu.options, menu.bindings = latest
        menu.built_for = (0, 0)


@only_with(SettingsMenu)
def work_settings(world: World, dt: float) -> None:
    """Run the settings menu. It follows the controls, whose events of this same step it acts on."""
    root, (menu,) = world.query(SettingsMenu)[-1]
    follow_game(world, root, menu)
    opening_keys = () if menu.is_open else set(menu.key) - _pause_keys(world)
    if (_take_requests(world) or any(map(world.input.pressed, opening_keys))) and not is_fading_out(world):
        world.remove(root, Hidden)
    if menu.is_open or not world.has(root, Hidden):
        world.input.capture(KEYS)
        if not menu.is_open:
            _open(world, root, menu)
        elif world.has(root, Hidden):
            _close(world, root, menu)
        else:
            _work(world, root, menu)


def _pause_keys(world: World) -> set[str]:
    """Those of a pause menu, which has the first claim on them."""
    return {key for _, (pause,) in world.query(PauseMenu) for key in pause.key}


def _take_requests(world: World) -> bool:
    """Whether anything has asked for the menu. The events are used up, or a pause would deliver them again."""
    held_back = world.clock.withheld or ()
    if not any(isinstance(event, OpenSettings) for event in (*world.emitted, *world.delivered, *held_back)):
        return False
    world.emitted, world.delivered, rest = (
        [event for event in events if not isinstance(event, OpenSettings)]
        for events in (world.emitted, world.delivered, held_back)
    )
    if held_back:
        world.clock = world.clock._replace(withheld=tuple(rest))
    return True


def _open(world: World, root: Entity, menu: SettingsMenu) -> None:
    menu.is_open, menu.came_from = True, _chosen(world)
    menu.page, menu.note, menu.awaited = 0, "", None
    _build(world, root, menu, "effects")


def _close(world: World, root: Entity, menu: SettingsMenu) -> None:
    _keep(world, menu)
    for child in world.children(root):
        world.despawn(child)
    if not world.has(root, Hidden):
        world.add(root, Hidden())
    menu.is_open = False
    for kind in CONTROLS:
        if menu.came_from is not None and (control := world.try_get(menu.came_from, kind)):
            control.choose()
    world.emit(SettingsClosed())


def _work(world: World, root: Entity, menu: SettingsMenu) -> None:
    reading, turn_to = world.input.offered, None
    if menu.awaited:
        turn_to = _take_key(world, menu, *menu.awaited)
    elif reading.pressed & {"escape", "pad_b", *menu.key, *_pause_keys(world)}:
        return _close(world, root, menu)
    for event in list(world.emitted):
        name = event.name if isinstance(event, Clicked | Changed) else None
        if isinstance(event, Rebind):
            menu.awaited, menu.note, turn_to = (event.action, event.pad), "", ""
        elif name == f"{PREFIX}back":
            return _close(world, root, menu)
        elif name and name.startswith(PREFIX):
            turn_to = _use(world, root, menu, name.removeprefix(PREFIX), getattr(event, "value", None))
    if reading.pressed or not reading.held:  # not for each step of a drag
        _keep(world, menu)
    if turn_to is None and _is_stale(world, menu):
        turn_to = (world.name(chosen) or "").removeprefix(PREFIX) if (chosen := _chosen(world)) else ""
    if turn_to is not None:
        _build(world, root, menu, turn_to)
    elif (note := world.try_get(f"{PREFIX}note", Text)) and note.text != menu.note:
        note.text = menu.note


def _take_key(world: World, menu: SettingsMenu, action: str, pad: bool) -> str | None:
    """Give the key that went down to the action that waits for one. Returns the control to go back to, if one did."""
    pressed = world.input.offered.pressed
    fitting = [key for key in sorted(pressed) if is_pad(key) == pad]
    cancelled = pressed & {"escape", "mouse_left" if pad else "pad_b", *menu.key, *_pause_keys(world)}
    if not (fitting or cancelled):
        return None
    if not cancelled:
        # A stick that is pushed a little askew goes further one way than the other.
        pressures = dict(world.input.offered.pressures)
        key = max(fitting, key=lambda key: pressures.get(key, 1))
        menu.note = give_key(world, menu, action, key)
    menu.awaited = None
    return f"{'pad' if pad else 'key'}.{action}"


def _use(world: World, root: Entity, menu: SettingsMenu, name: str, value: object) -> str | None:
    """Act on one of the menu's controls. Returns its name if the page must be made again."""
    if name in VOLUMES or name == "fullscreen":
        choose_option(world, menu, name, value)
        if label := world.try_get(f"{PREFIX}{name}.value", Text):
            label.text = percent(option(world, name))
        if name == "effects":  # nothing else sounds in a pause
            world.emit(Sound(tone(660, 0.08), volume=0.5, name="settings"))
        return None
    menu.note = ""
    if name.startswith("quality."):
        choose_option(world, menu, "quality", name.removeprefix("quality."))
    elif name in ("general", "controls"):
        menu.page = int(name == "controls")
    elif name == "more":
        menu.page = menu.page % max(Pages(world, root, menu).key_pages, 1) + 1
    elif name == "reset":
        if menu.page:
            menu.bindings, menu.note = (), "The keys are back at their defaults."
        else:
            menu.options, menu.note = (), "Sound and picture are back at their defaults."
        menu.unkept = True
        apply_choices(world, menu)
    return name


def _is_stale(world: World, menu: SettingsMenu) -> bool:
    """Whether the window has changed under the page, as Alt+Enter changes it, or the game has, as in an edit."""
    box = world.try_get(f"{PREFIX}fullscreen", Checkbox)
    resized = menu.built_for != world.input.window_size
    switched = bool(box and box.checked != option(world, "fullscreen"))
    return resized or switched or menu.built_from != _contents(world, menu)


def _contents(world: World, menu: SettingsMenu) -> tuple[object, ...]:
    return menu.accent, menu.key, menu.actions, tuple(bound_keys(world, menu).items())


def _build(world: World, root: Entity, menu: SettingsMenu, chosen: str) -> None:
    menu.built_for, menu.built_from = world.input.window_size, _contents(world, menu)
    Pages(world, root, menu).build(chosen)


def _chosen(world: World) -> Entity | None:
    lit = (entity for kind in CONTROLS for entity, (control,) in world.query(kind) if control.lit and control.focusable)
    return next(lit, None)


def _keep(world: World, menu: SettingsMenu) -> None:
    store, choices = world.service(SettingsStore), Choices(menu.options, menu.bindings)
    if store and menu.unkept and not world.replaying and not store.write(menu.game_name, choices):
        menu.note = "The settings could not be saved, so they hold only until you quit."
    if menu.unkept:
        menu.unkept = False


def plugin(world: World) -> None:
    """Run a level's settings menu, if it has one."""
    world.provide(SettingsStore, SettingsStore())
    world.add_system(work_settings, "input")
    world.add_system(hold_pause, "input")
