"""Keep and Undo, under the fields, with how they went."""

from __future__ import annotations

from imgui_bundle import imgui

from tain.inspector.changes import Report, ValueChanges
from tain.inspector.lettering import Lettering
from tain.inspector.theme import ALARM, CHANGED, CHOSEN, GOOD, packed

_MOST_REASONS = 2  # the others are under their fields
_BUTTON = (64, 0)


def draw_footer(changes: ValueChanges, lettering: Lettering) -> None:
    """At the cursor of the current window."""
    count, explains = len(changes.unkept), changes.report == Report()  # a tooltip would cover the report
    imgui.separator()
    _report(changes.report, lettering)
    imgui.begin_disabled(not count)
    imgui.push_style_color(imgui.Col_.button, packed(CHOSEN))
    if imgui.button("Keep", _BUTTON):
        changes.keep()
    imgui.pop_style_color()
    imgui.end_disabled()
    if explains:
        lettering.tooltip("Ctrl+S. Write the changed fields into the script")
    imgui.same_line()
    imgui.begin_disabled(not changes.can_undo)
    if imgui.button("Undo", _BUTTON):
        changes.undo()
    imgui.end_disabled()
    if explains:
        lettering.tooltip("Ctrl+Z. Take back the last change, or the last Keep")
    if count:
        imgui.same_line()
        lettering.label(f"{count} changed", CHANGED)


def _report(report: Report, lettering: Lettering) -> None:
    if report.done:
        lettering.paragraph(report.done, GOOD)
    for reason in report.refused[:_MOST_REASONS]:
        lettering.paragraph(reason, ALARM)
    if (more := len(report.refused) - _MOST_REASONS) > 0:
        lettering.paragraph(f"Nor {more} more: see the amber names in the tree", ALARM)
