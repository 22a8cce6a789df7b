"""A bounded cache whose hits cost no more than a dictionary's."""

import threading
from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Cache(dict[Key, Value]):
    """When full, it forgets its newest entries: the commonest words are met early, and so stay for every epoch."""

    def __init__(self, work_out: Callable[[Key], Value], size: int) -> None:
        self.work_out, self.size, self._lock = work_out, size, threading.Lock()

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.size:
            with self._lock:
                while len(self) > self.size * 3 // 4:
                    self.popitem()
        value = self[key] = self.work_out(key)
        return value
