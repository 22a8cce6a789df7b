"""Register our tasks when fairseq is imported, since fairseq has no plug-in discovery.

setup.py installs a copy of this file that Python runs at every start, so it imports nothing that is not loaded anyway.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class FairseqWatcher:
    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != "fairseq" or os.environ.get("PIDA_AUTOLOAD") == "0":
            return None
        specs = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, specs), None)
        if spec is None or spec.loader is None:
            return spec
        load = spec.loader.exec_module

        def load_then_register(module: "ModuleType") -> None:
            load(module)
            try:
                __import__("pida_fairseq.tasks")
            except Exception as error:
                import warnings

                warnings.warn(f"pida-fairseq could not register its tasks: {error!r}", stacklevel=2)

        spec.loader.exec_module = load_then_register  # type: ignore[method-assign]
        return spec


def install() -> None:
    if not any(isinstance(finder, FairseqWatcher) for finder in sys.meta_path):
        sys.meta_path.insert(0, FairseqWatcher())
