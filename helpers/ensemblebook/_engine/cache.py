"""Results on disk, by key."""

import os
from typing import Any

import cloudpickle
from sklearn.utils.validation import check_memory

_FOLDER = "ensemblebook"


class Cache:
    """The store of a ``joblib.Memory``, used as a dictionary. It writes atomically."""

    def __init__(self, memory: Any) -> None:
        memory = check_memory(os.fspath(memory) if isinstance(memory, os.PathLike) else memory)
        self._store = memory.store_backend  # None if the Memory has no location.

    def __bool__(self) -> bool:
        return self._store is not None

    def get(self, key: str) -> Any:
        """The value stored under ``key``; None if there is none, or it is broken."""
        try:
            return cloudpickle.loads(self._store.load_item([_FOLDER, key], verbose=0))
        except Exception:  # Unpickling a damaged file can raise nearly anything.
            return None

    def put(self, key: str, value: Any) -> None:
        """Store ``value``, which may hold lambdas or classes defined in a notebook."""
        self._store.dump_item([_FOLDER, key], cloudpickle.dumps(value), verbose=0)
