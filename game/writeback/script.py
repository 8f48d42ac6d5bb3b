"""A file's text beside its syntax tree, and changes to it that leave every other byte alone."""

from __future__ import annotations

import ast
import re
import tokenize
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tain.writeback.answers import RefusalError

Node: TypeAlias = ast.expr | ast.stmt | ast.keyword | ast.alias
Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")  # `splitlines` also splits where Python's parser does not
_LINE_END = re.compile(r"\r\n|\r|\n")
_GAP = re.compile(r"(?:\s|\\|#[^\r\n]*)*([,)])")  # up to the next comma or bracket that is in no comment
_STRING = re.compile(r"""("{3}|'{3}|"|')(?:\\.|(?!\1).)*\1""", re.DOTALL)
_QUOTED = 40  # characters of source that a message shows


class Splice(NamedTuple):
    """The characters from `start` to `end` give way to `text`."""

    start: int
    end: int
    text: str


class ScriptVersion:
    """One version of a file."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data, self.encoding = path, data, "utf-8"
        with suppress(SyntaxError):  # a stray byte in a comment at the top
            self.encoding = tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)[0]
        self.text = data.decode(self.encoding, "surrogateescape")
        self.lines: list[str] = _LINE.findall(self.text)
        self._starts = [0, *accumulate(map(len, self.lines))]

    @cached_property
    def tree(self) -> ast.Module:
        """Its syntax."""
        return ast.parse(self.data, str(self.path))

    @cached_property
    def calls(self) -> dict[tuple[int | None, int | None], ast.Call]:
        """Each call, by the line and the column at which it ends."""
        return {(n.end_lineno, n.end_col_offset): n for n in ast.walk(self.tree) if isinstance(n, ast.Call)}

    @cached_property
    def functions(self) -> dict[ast.AST, Function]:
        """The innermost function that each call is in."""
        functions = (node for node in ast.walk(self.tree) if isinstance(node, Function))
        return {node: outer for outer in functions for node in ast.walk(outer) if isinstance(node, ast.Call)}

    @cached_property
    def quote(self) -> str:
        """The quotation mark that it uses most."""
        return "'" if self.text.count("'") > self.text.count('"') else '"'

    def start(self, node: Node) -> int:
        """Where in `text` a node starts."""
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Node) -> int:
        """Where in `text` a node ends."""
        return self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def _offset(self, line: int, column: int) -> int:
        """Python counts columns in bytes of UTF-8, whatever the file's encoding."""
        return self._starts[line - 1] + len(self.lines[line - 1].encode(errors="replace")[:column].decode())

    def source(self, node: Node) -> str:
        """A node as it is written."""
        return self.text[self.start(node) : self.end(node)]

    def shown(self, node: Node) -> str:
        """A node as a message quotes it."""
        text = " ".join(self.source(node).split())
        return f"`{text if len(text) <= _QUOTED else text[: _QUOTED - 3] + '...'}`"

    def refusal(self, node: Node, reason: str) -> RefusalError:
        """The error that blames a node."""
        return RefusalError(reason, self.path, node.lineno)

    def replacing(self, node: Node, text: str) -> Splice:
        """Write something else in a node's place."""
        if "#" in _STRING.sub("", self.source(node)):
            raise self.refusal(node, "the new value would take the place of a comment. Change it by hand")
        return Splice(self.start(node), self.end(node), text)

    def appending(self, last: Node, limit: int, items: Sequence[str]) -> list[Splice]:
        """Add items after the `last` of some that stand between brackets. What follows it starts at `limit`."""
        end, comma = self.end(last), None
        while comma is None and (mark := _GAP.match(self.text, end, limit)) and not self._in_comment(end, mark):
            end, comma = (end, mark.end()) if mark[1] == "," else (mark.end(), None)
        indent = self._indent(last)
        if indent is None:
            return [Splice(end, end, "".join(f", {item}" for item in items))]
        added = ",".join(self._line_end(last) + indent + item for item in items)
        line_end = _LINE_END.search(self.text, comma or end, limit)
        if line_end is None:
            return [Splice(end, end, f",{added}")]
        at = line_end.start()  # after any comment, which belongs to the item that it follows
        return [Splice(at, at, f"{added},")] if comma else [Splice(end, end, ","), Splice(at, at, added)]

    def _in_comment(self, start: int, mark: re.Match[str]) -> bool:
        return "#" in _LINE_END.split(self.text[start : mark.end()])[-1]

    def prepending(self, first: Node, item: str) -> Splice:
        """Add an item before another that stands between brackets."""
        indent, at = self._indent(first), self.start(first)
        return Splice(at, at, f"{item}, " if indent is None else f"{item},{self._line_end(first)}{indent}")

    def _indent(self, node: Node) -> str | None:
        """What comes before a node that starts its line."""
        before = self.text[self._starts[node.lineno - 1] : self.start(node)]
        return None if before.strip() else before

    def _line_end(self, node: Node) -> str:
        above = self.lines[node.lineno - 2]
        return above[len(above.rstrip("\r\n")) :]

    def spliced(self, splices: Iterable[Splice]) -> tuple[ScriptVersion, list[Splice]]:
        """The file with these changes, and the changes to that which give this one again."""
        if self.text.encode(self.encoding, "surrogateescape") != self.data:
            raise RefusalError(f"{self.encoding} would not keep the file's other bytes. Save it as UTF-8", self.path)
        text, done, inverse = "", 0, []
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            text += self.text[done:start]
            inverse.append(Splice(len(text), len(text) + len(new), self.text[start:end]))
            text, done = text + new, end
        return ScriptVersion(self.path, (text + self.text[done:]).encode(self.encoding, "surrogateescape")), inverse

    def carried_to(self, later: ScriptVersion, splices: Iterable[Splice]) -> list[Splice]:
        """These changes, for a later version of the file. The lines that they touch must be as they were."""
        blocks = SequenceMatcher(None, self.lines, later.lines).get_matching_blocks()
        carried = []
        for start, end, text in splices:
            for ours, theirs, count in blocks:
                if count and self._starts[ours] <= start and end <= self._starts[ours + count]:
                    shift = later._starts[theirs] - self._starts[ours]
                    carried.append(Splice(start + shift, end + shift, text))
                    break
            else:
                line = sum(each <= start for each in self._starts)
                raise RefusalError("this line has been edited since it was written, so it stays", self.path, line)
        return carried
