"""The inspector's colours and measures, which are those of the engine's other panels."""

from __future__ import annotations

from imgui_bundle import imgui

from tain.core.vector import to_color

CARD, INK, DIM, CHIP, ACCENT, ALARM = "#11151c", "#eef1f6", "#9aa5b5", "#2c3442", "#6cb6ff", "#ff8a80"
WELL, LIT, CHOSEN, CHANGED, GOOD = "#1d232e", "#3a4558", "#27507d", "#ffc266", "#7fd99a"
SELECTED = "#ffa63d"
AXES = ("#f0616b", "#7fcf62", "#5c9dff")
MARGIN = 8  # points around a panel
TEXT_SIZE = 13.0  # points to the em


def tint(color: str, alpha: float = 1.0) -> imgui.ImVec4:
    """A colour as ImGui's styles take it."""
    return imgui.ImVec4(*to_color(color), alpha)


def packed(color: str, alpha: float = 1.0) -> int:
    """A colour as ImGui's draw lists take it."""
    return imgui.color_convert_float4_to_u32(tint(color, alpha))


def apply_theme() -> None:
    """Style the current context."""
    style, pair = imgui.get_style(), imgui.ImVec2
    style.window_rounding, style.popup_rounding, style.frame_rounding, style.grab_rounding = 10, 6, 4, 3
    style.window_border_size, style.scrollbar_size, style.indent_spacing, style.grab_min_size = 0, 9, 12, 8
    style.window_padding, style.frame_padding, style.cell_padding = pair(10, 8), pair(6, 3), pair(2, 2)
    style.item_spacing, style.item_inner_spacing, style.window_min_size = pair(5, 4), pair(3, 3), pair(8, 8)
    shades = {
        (INK, 1.0): "text",
        (DIM, 1.0): "text_disabled",
        (CARD, 1.0): "window_bg popup_bg",
        (CARD, 0.0): "scrollbar_bg resize_grip resize_grip_hovered resize_grip_active",
        (WELL, 1.0): "frame_bg checkbox_selected_bg",
        (CHIP, 1.0): "button frame_bg_hovered frame_bg_active header_hovered border separator scrollbar_grab",
        (LIT, 1.0): "button_hovered scrollbar_grab_hovered scrollbar_grab_active",
        (CHOSEN, 1.0): "header header_active button_active text_selected_bg slider_grab slider_grab_active",
        (ACCENT, 1.0): "check_mark separator_hovered separator_active nav_cursor",
    }
    for shade, parts in shades.items():
        for part in parts.split():
            style.set_color_(imgui.Col_[part], tint(*shade))
