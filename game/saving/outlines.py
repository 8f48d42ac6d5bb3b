"""The outline of a declaration as a save holds it, by which its entities are known again after a patch."""

from __future__ import annotations

from typing import Any

from tain.core import limits
from tain.core.entity import Entity
from tain.declared.declaration import Declaration, Site
from tain.declared.outline import Outline, Sketch, outlines
from tain.saving.document import counted, typed
from tain.scripts.names import Names


def written_outlines(declaration: Declaration, names: Names) -> dict[str, Any]:
    """Each site and each sketch is written once, and entities refer to them by number."""
    written: dict[str, Any] = declaration.derived(_nothing_yet)
    if not written:
        sites, parts, rows = dict[Site, int](), dict[tuple[str, Sketch], int](), []
        for entity, outline in outlines(declaration, declaration.entities, names.name).items():
            numbers = [parts.setdefault(part, len(parts)) for part in outline.parts.items()]
            rows.append([int(entity), outline.name, sites.setdefault(outline.site, len(sites)), numbers])
        sketches = [[name, dict(sorted(sketch.values)), _written_links(sketch)] for name, sketch in parts]
        written |= {"sites": [list(site.text) for site in sites], "parts": sketches, "entities": rows}
    return written


def read_outlines(written: dict[str, Any]) -> dict[Entity, Outline]:
    """What `written_outlines` was given."""
    limits.SAVE_ENTITIES.check(len(written["entities"]))
    sites = [_site(text, number) for number, text in enumerate(written["sites"])]
    parts = [(typed(name, str), _sketch(values, links)) for name, values, links in written["parts"]]
    read = {}
    for entity, name, site, numbers in written["entities"]:
        own_parts = dict(map(parts.__getitem__, numbers or ()))
        read[Entity(counted(entity))] = Outline(None if name is None else typed(name, str), sites[site], own_parts)
    return read


def _nothing_yet(declaration: Declaration) -> dict[str, Any]:
    return {}


def _written_links(sketch: Sketch) -> dict[str, list[int]]:
    return {field: list(map(int, entities)) for field, entities in sketch.links}


def _site(text: list[str], number: int) -> Site:
    """The number stands for its place, which tells two statements with one text apart."""
    return Site(tuple(typed(line, str) for line in text), (("", number, 0),))


def _sketch(values: dict[str, int], links: dict[str, list[int]]) -> Sketch:
    return Sketch(frozenset(values.items()), tuple((field, tuple(map(Entity, ids))) for field, ids in links.items()))
