"""Imports a tool file with its folder as a private package, so that no folder's modules meet another's or ours."""

import builtins
import importlib
import re
import site
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from state.config.settings import fingerprint

# A folder may use these names, though an installed Deskhand has them too.
DESKHAND_PACKAGES = frozenset(
    {"deskhand", "evals", "graphs", "ledger", "librarian", "memory", "nodes", "provider", "state", "tools"}
)
_DESKHAND_ROOT = Path(__file__).resolve().parents[3]
_packages: dict[str, "_Package"] = {}
_files: dict[str, Path] = {}  # Tool files that no import statement could name, such as ops.v2.py.
_registering = threading.Lock()


def import_file(path: Path) -> ModuleType:
    name = f"_deskhand_tools_{fingerprint(str(path.parent))}"
    with _registering:
        if name not in _packages:
            _packages[name] = _Package(name, path.parent)
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        # The file may be new since the folder was last listed. Two of these calls at once can raise KeyError.
        importlib.invalidate_caches()
    usual = _find(path.stem, [str(path.parent)])
    is_usual = usual and usual.origin == str(path)
    module = f"{name}.{path.stem}" if is_usual else f"{name}._{fingerprint(path.name)}"
    if not is_usual:
        _files[module] = path
    with _packages[name].loading():
        return importlib.import_module(module)


def without_private_names(message: str) -> str:
    return re.sub(r"_deskhand_tools_\w+\.", "", message)


class _Package:
    """One folder. Its modules get their own `__import__` and `importlib`, which look there for absolute names."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder = name, folder
        self._loading = threading.Lock()  # Files that import each other would see one another half loaded.
        self._locations = [str(folder)]  # The folder, then what its files put on sys.path.
        self._path_before: set[str] | None = None
        self.builtins = _Builtins(vars(builtins), __import__=self._import)
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(import_module=self._import_module, __getattr__=importlib.__getattribute__)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = self._locations
        sys.modules[name] = module_from_spec(spec)

    @contextmanager
    def loading(self) -> Iterator[None]:
        with self._loading:
            self._path_before = set(sys.path)
            try:
                yield
            finally:
                self._note_added_paths()
                self._path_before = None

    def _note_added_paths(self) -> None:
        if (before := self._path_before) is not None:
            added = (each for each in sys.path if isinstance(each, str) and each not in before)
            self._locations += [each for each in added if each not in self._locations]

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level or not (own := self._own_name(name, fromlist or (), (globals or {}).get("__name__"))):
            module = builtins.__import__(name, globals, locals, fromlist or (), level)
            lacks_a_name = any(each != "*" and not hasattr(module, each) for each in fromlist or ())
            if level or not (lacks_a_name and _find(name, [str(self._folder)])):
                return self._importlib if module is importlib else module
            own = f"{self._name}.{name}"  # `from limits import MOST`: the installed limits cannot be meant.
        module = builtins.__import__(own, fromlist=fromlist or ())
        return module if fromlist else sys.modules[own.rsplit(".", name.count("."))[0]]  # `import a.b` binds a.

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        if name.startswith("."):
            return importlib.import_module(name, package and (self._own_name(package) or package))
        return importlib.import_module(self._own_name(name) or name)

    def _own_name(self, name: str, fromlist: Sequence[str] = (), importer: str | None = None) -> str | None:
        """The private name of the folder's module that `name` means, if it means one."""
        top, _, rest = name.partition(".")
        folder, private = [str(self._folder)], f"{self._name}.{name}"
        if self._folder == _DESKHAND_ROOT and top in DESKHAND_PACKAGES:
            return None
        if spec := _find(name, folder):
            is_itself = private == importer and not rest and not spec.submodule_search_locations
            return None if is_itself or _is_library(top) else private  # A crm.py that imports crm means a library.
        # tools/crm.py may call its neighbour tools.helpers.
        inside = [rest] if rest else fromlist
        if top == self._folder.name and any(_find(each, folder) for each in inside) and not _is_library(top):
            return self._name + name.removeprefix(top)
        return private if self._is_hidden(name) else None

    def _is_hidden(self, name: str) -> bool:
        """Whether it is on a path that this folder added, and a plain import would give another module of that name."""
        self._note_added_paths()
        top, added = name.partition(".")[0], self._locations[1:]
        if not added or not _find(name, added) or not (own := _find(top, added)) or _is_library(top):
            return False
        usual = getattr(sys.modules.get(top), "__spec__", None) or _find(top, sys.path)
        return not (
            own.origin and usual and usual.origin == own.origin
        )  # Packages with no __init__.py would be merged.


class _Builtins(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return vars(builtins)[name]  # Added since the copy was made, as by gettext.install.


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _packages[self.name.partition(".")[0]].builtins
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in _packages:
            return None
        if file := _files.get(name):
            return spec_from_file_location(name, file, loader=_Loader(name, str(file)))
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def _find(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """Runs no code. A folder with no Python in it is data, and no package."""
    spec = None
    for part in name.split("."):
        if not (spec := PathFinder.find_spec(part, folders)):
            return None
        # A namespace package's own list would be looked up again on sys.path.
        folders = [str(Path(each, part)) for each in folders] if spec.submodule_search_locations is not None else []
    return spec if spec and (spec.origin or any(any(Path(each).rglob("*.py")) for each in folders)) else None


def _is_library(top: str) -> bool:
    """Python's own modules and installed ones come first, so a tool file called json.py or openai.py hides nothing."""
    if top in DESKHAND_PACKAGES:
        return False
    installed = [each for each in (*site.getsitepackages(), site.getusersitepackages()) if each in sys.path]
    return top in sys.stdlib_module_names or PathFinder.find_spec(top, installed) is not None
