"""Running a level's file, and the modules beside it, from their source."""

from __future__ import annotations

import ast
import builtins
import linecache
import os
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakMethod, WeakValueDictionary

from tain import levels
from tain.core.errors import LevelError
from tain.core.libraries import is_library
from tain.core.state.classes import Successors, field_names, former_names
from tain.scripts.classes import ClassEdits, new_methods
from tain.scripts.redirect import Redirect
from tain.scripts.shared_classes import share_classes, share_imported, shared_classes
from tain.scripts.source import CLASS_HOOK, ClassKey, Observer, SourceFile, prepare

SHIPPED = Path(levels.__file__).resolve().parent

dormant_classes: WeakValueDictionary[str, type] = WeakValueDictionary()
"""By the name that it was saved under, what stands for each class that was not loaded."""


class LevelProgram:
    """One run of a level's code. Its modules are its own, so two levels may each have a `rules.py`."""

    def __init__(
        self,
        path: Path,
        earlier: LevelProgram | None,
        on_import: Callable[[LevelProgram, bool], None],
        is_edit: bool = False,
        observer: Observer | None = None,
    ) -> None:
        """`on_import` is called when play imports a module, with whether its classes may have instances already."""
        self.path, self.folder, self.observer = path, path.resolve().parent, observer
        self.modules: dict[str, ModuleType] = {}
        self.sources: dict[Path, SourceFile] = {}
        self.missing: set[Path] = set()
        """Files that would mend an import that failed."""
        self._earlier: dict[Path, SourceFile] = {}
        if earlier is not None:
            self._earlier = earlier.all_sources()
        self._edits = ClassEdits()
        self._on_import = WeakMethod(on_import)  # `sys.modules` leads here, and must not keep a world alive
        self._kept = False
        self._imported_in_play = [name for name in earlier.modules if is_edit] if earlier else []
        self._at_start: set[str] = set()
        self._displaced: dict[str, ModuleType | None] = {}
        self._builtins = {**vars(builtins), "__import__": self._import}

    def run(self) -> ModuleType:
        """Run the level's own file."""
        module = self._execute(self.path.stem, self.path)
        self._point_at_old_classes()
        return module

    def finish_setting_up(self) -> None:
        """For an edit, also run the modules that play had imported, so that their instances are kept."""
        self._at_start = set(self.modules)
        for name in self._imported_in_play:
            still_there = any(each.name == name and path.exists() for path, each in self._earlier.items())
            if still_there and name not in self.modules:
                self._module(name)
        if len(self.modules) > len(self._at_start):
            self._point_at_old_classes()

    def successors(self, so_far: Successors) -> Successors:
        """What this run has made of the classes and functions of the earlier ones."""
        classes = self._edits.replaced | self._renamed() | self._woken()
        functions = self._edits.methods.copy()
        for old, new in classes.items():
            functions |= new_methods(old, new)
        for path, source in self.sources.items():
            before = self._earlier[_key(path)].functions if _key(path) in self._earlier else {}
            functions |= {before[name]: function for name, function in source.functions.items() if name in before}
        fields = {old: field_names(old) for old in classes}
        return so_far.then(classes | functions, fields | self._edits.former_fields)

    def former_fields(self) -> dict[type, frozenset[str]]:
        """The fields that each class had before this run, or that the one which it replaces had."""
        replaced = self._edits.replaced | self._renamed()
        former = {old: field_names(old) for old in replaced} | self._edits.former_fields
        return {replaced.get(kind, kind): names for kind, names in former.items()}

    def keep(self) -> None:
        """Make this the run that counts."""
        renamed = self._renamed()
        for path, source in self.sources.items():
            if _key(path) in self._earlier:  # a class or function that is commented out may come back
                earlier = self._earlier.pop(_key(path))
                source.gone = {key for key in earlier.classes if key not in source.classes}
                source.classes |= {
                    key: kind for key, kind in earlier.classes.items() if key in source.gone and kind not in renamed
                }
                source.functions = earlier.functions | source.functions
            share_classes(path, source.text, source.classes)
        self._edits, self._kept = ClassEdits(), True
        self._displaced.clear()

    def undo(self) -> None:
        """Leave no trace of this run."""
        self._edits.undo()
        for name, module in self._displaced.items():
            if module is None:
                sys.modules.pop(name, None)
            else:
                sys.modules[name] = module

    def definitions(self, with_earlier: bool = False) -> dict[str, Any]:
        """The level's classes and functions, by module and qualified name; and those of the levels before it."""
        found: dict[str, Any] = {}
        for source in (*(self._earlier.values() if with_earlier else ()), *self.sources.values()):
            found |= {f"{source.name}:{name}": function for name, function in source.functions.items()}
            for (name, repeat), kind in source.classes.items():
                if (name, repeat) not in source.gone:
                    found[f"{source.name}:{name}" + (f"#{repeat}" if repeat else "")] = kind
                    methods = vars(kind).items() if not repeat else ()
                    found |= {
                        f"{source.name}:{name}.{key}": each
                        for key, each in methods
                        if isinstance(each, FunctionType) and key[:2] != "__"
                    }
        return found

    def namespaces(self) -> list[ModuleType | type]:
        """The level's modules and classes."""
        return [*self.modules.values(), *(kind for source in self.sources.values() for kind in source.classes.values())]

    def all_sources(self) -> dict[Path, SourceFile]:
        """The last run of each file, in this level and in those before it."""
        return self._earlier | {_key(path): source for path, source in self.sources.items()}

    def statements(self) -> set[str]:
        """The text of every statement that may spawn."""
        return {text for source in self.sources.values() for text in source.statements.values()}

    def has_file(self, module: str) -> bool:
        """Whether a module is one of the game's files, loaded or not."""
        if not all(map(str.isidentifier, module.split("."))):
            return module in self.modules
        return self._find(module) is not None or any(source.name == module for source in self._earlier.values())

    def is_there_at_start(self, module: str) -> bool:
        """Whether a module is imported by the time that `setup` has run."""
        return module in self._at_start

    def _point_at_old_classes(self) -> None:
        """A decorator or a base class may have filed a new class away, before it gave its body to the old one."""
        if self._edits.merged:
            Redirect({id(new): old for new, old in self._edits.merged}, self.namespaces()).finish()

    def _after_import(self) -> None:
        self._point_at_old_classes()
        if (on_import := self._on_import()) is not None:
            on_import(self, bool(self._edits.former_fields or dormant_classes))
        self.keep()

    def _woken(self) -> dict[type, type]:
        """The class for each dormant one that now has one."""
        woken: dict[type, type] = {}
        for name, kind in self.definitions().items():
            if isinstance(kind, type):
                module = name.partition(":")[0]
                names = [name, *(f"{module}:{old}" for old in former_names(kind).names)]
                woken |= {dormant_classes[each]: kind for each in names if each in dormant_classes}
        return woken

    def _renamed(self) -> dict[type, type]:
        """The new class for each that an edit has moved to another module, or given another name."""
        sources = {_key(path): source for path, source in self.sources.items()}
        known = {*self._edits.former_fields, *self._edits.replaced.values()}
        defined = [] if self._kept else [kind for source in sources.values() for kind in source.classes.values()]
        new = [kind for kind in defined if kind not in known]
        renamed: dict[type, type] = {}
        for key, earlier in self._earlier.items():
            if key in sources or earlier.name in self._imported_in_play:
                staying = sources[key].classes if key in sources else ()
                gone = [kind for name, kind in earlier.classes.items() if name not in staying]
                one_for_one = len(gone) == len(new) == 1 and not earlier.gone
                renamed |= {old: heir for old in gone if (heir := _heir(old, new, one_for_one))}
        return renamed

    def place_of(self, kind: type) -> tuple[Path, int | None]:
        """The file and line where a class is defined."""
        for path, source in self.sources.items():
            if kind in source.classes.values():
                return path, source.class_lines.get(kind.__name__)
        return self.path, None

    def _execute(self, name: str, path: Path) -> ModuleType:
        is_package = path.name == "__init__.py"
        module = ModuleType(self._public_name(name, path))
        module.__file__, module.__package__ = str(path), name if is_package else name.rpartition(".")[0]
        if is_package:
            module.__path__ = [str(path.parent)]
        self.modules[name] = module
        if is_package and not path.exists():
            return module  # a folder of modules with no __init__.py
        source = self.sources[path] = SourceFile(name, b"")
        if not path.exists():
            raise LevelError("this file is gone. Put it back to go on editing", path)
        text = source.text = (self.observer and self.observer.texts.get(path)) or path.read_bytes()
        known = self._known_classes(path, module.__name__, text)
        share_imported(module.__name__)
        self._displaced.setdefault(module.__name__, sys.modules.get(module.__name__))
        sys.modules[module.__name__] = module  # dataclasses look for it there, and so will a test's import
        try:
            linecache.cache.pop(str(path), None)
            tree = ast.parse(text, str(path))
            prepare(tree, source)
            hook = partial(self._define, source, known, Counter())
            reporters = self.observer.watch(tree, path) if self.observer else {}
            vars(module)["__builtins__"] = {**self._builtins, **reporters, CLASS_HOOK: hook}
            exec(compile(tree, str(path), "exec", dont_inherit=True), vars(module))
        except BaseException as error:
            del self.modules[name]
            if isinstance(error, SyntaxError) and error.filename is None:  # as for a file with null bytes
                error.filename = str(path)
            raise
        for key, value in vars(module).items():
            if isinstance(value, FunctionType) and value.__globals__ is vars(module):
                source.functions[key] = value
        return module

    def _public_name(self, name: str, path: Path) -> str:
        """The name that an ordinary import would give a module, unless a library has that name."""
        real = path.resolve()
        if real.parent == SHIPPED or (real.parent.parent == SHIPPED and real.stem == real.parent.name):
            return ".".join([levels.__name__, *real.relative_to(SHIPPED).with_suffix("").parts])
        return f"tain_level.{name}" if name == "__main__" or is_library(name.partition(".")[0]) else name

    def _known_classes(self, path: Path, public_name: str, text: bytes) -> Mapping[ClassKey, type]:
        """The classes that this file's definitions are to go into."""
        if _key(path) in self._earlier:
            return self._earlier[_key(path)].classes
        return shared_classes(path, public_name, text)

    def _define(self, source: SourceFile, known: Mapping[ClassKey, type], counts: Counter[str], new: Any) -> Any:
        """Decorates each class statement."""
        if not isinstance(new, type) or (self._kept and "<locals>" in new.__qualname__):
            return new
        key = new.__qualname__, counts[new.__qualname__]
        counts[new.__qualname__] += 1
        old = known.get(key)
        kind = source.classes[key] = new if old is None else self._edits.adopt(old, new)
        return kind

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        """`import`, as the level's modules see it: what lies beside the level comes first."""
        caller = globals or {}
        package = caller.get("__package__")
        if level == 1 and not package:  # `from . import rules`, in a level that is also part of a package
            if not name:
                return self._with_parts(ModuleType(self.folder.name), "", fromlist)
        elif level:
            name = resolve_name("." * level + name, package)
        top = name.partition(".")[0]
        found = self._find(top)
        if found is None or (str(found) == caller.get("__file__") and found.name != "__init__.py"):
            for gone in filter(_is_deleted, {top, name}):
                self._displaced.setdefault(gone, sys.modules.pop(gone))
            try:
                return builtins.__import__(name, globals, locals, fromlist, 0)
            except ModuleNotFoundError:
                self.missing |= {self.folder / f"{top}.py", self.folder / top / "__init__.py"}
                raise
        module = self._module(name)
        return self._with_parts(module, f"{name}.", fromlist) if fromlist else self.modules[top]

    def _with_parts(self, package: ModuleType, prefix: str, names: Any) -> ModuleType:
        for name in names:
            if not hasattr(package, name) and self._find(prefix + name):
                setattr(package, name, self._module(prefix + name))
        return package

    def _module(self, name: str) -> ModuleType:
        parent, _, last = name.rpartition(".")
        package = self._module(parent) if parent else None
        if name not in self.modules:
            path = self._find(name)
            if path is None:
                self.missing.add(self.folder.joinpath(*name.split(".")).with_suffix(".py"))
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            module = self._execute(name, path)
            if self._kept:
                self._after_import()
            if package is not None:
                setattr(package, last, module)
        return self.modules[name]

    def _find(self, name: str) -> Path | None:
        if name in self.modules:
            return Path(self.modules[name].__file__ or "")
        if name == "tain":
            return None
        folder = self.folder.joinpath(*name.split("."))
        for path in (folder / "__init__.py", folder.with_name(f"{folder.name}.py")):
            if path.is_file() and _case_matches(path, self.folder):
                return path
        if folder.is_dir() and ("." in name or not is_library(name)) and any(folder.rglob("*.py")):
            return folder / "__init__.py" if _case_matches(folder, self.folder) else None
        return None


def _heir(old: type, new: list[type], one_for_one: bool) -> type | None:
    """The new class that has or had an old one's name; or the only new one, if it has the same fields."""
    found = [kind for kind in new if old.__qualname__ in (kind.__qualname__, *former_names(kind).names)]
    if not found and one_for_one:
        found = [kind for kind in new if (field_names(kind), kind.__module__) == (field_names(old), old.__module__)]
    return found[0] if len(found) == 1 else None


def _case_matches(path: Path, root: Path) -> bool:
    """Whether a path under `root` is spelt as on the disk. Windows and macOS open Random.py for random.py."""
    return path == root or (path.name in os.listdir(path.parent) and _case_matches(path.parent, root))


def _key(path: Path) -> Path:
    """The same for a file however its folder was reached, and wherever the file itself is linked to."""
    return path.parent.resolve() / path.name


def _is_deleted(name: str) -> bool:
    """Whether Python would answer an import with a level's module whose file has since gone."""
    names = getattr(sys.modules.get(name), "__dict__", {})
    return CLASS_HOOK in names.get("__builtins__", ()) and not Path(names["__file__"]).exists()
