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
        # Only later finders, since an earlier one may be asking us in the same way.
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, None) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or spec.loader is None:
            return spec
        load = spec.loader.exec_module

        def load_then_register(module: "ModuleType") -> None:
            load(module)
            try:
                __import__("pida_fairseq.tasks")
            except Exception as error:
                import logging  # not warnings, which -W error would raise

                logging.getLogger("pida_fairseq").warning("pida-fairseq could not register its tasks: %r", error)

        spec.loader.exec_module = load_then_register  # type: ignore[method-assign]
        return spec


def install() -> None:
    if not any(isinstance(finder, FairseqWatcher) for finder in sys.meta_path):
        sys.meta_path.insert(0, FairseqWatcher())
