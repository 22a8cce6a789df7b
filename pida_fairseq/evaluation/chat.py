"""The one client of OpenAI-compatible servers."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.prompt import without_thoughts

_RETRIES = 5  # the library waits as long as a busy server asks, or else longer each time
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}


def key_variable(url: str) -> str:
    """The environment variable that holds a server's key. Its name binds the key to one host and port."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or parts.scheme not in ("http", "https"):
        raise PidaError("a server's address starts with http:// or https:// and a host, and usually ends in /v1")
    if parts.username or parts.password or parts.query:
        raise PidaError(f"the address of {host} holds a user, a password or a query; give it without, and a key")
    name = re.sub(r"\W", "_", host.replace("-", "__")).upper()  # a-b.com must not get the key of a.b.com
    return f"PIDA_KEY_{name}_{port}" if port else f"PIDA_KEY_{name}"


class ChatClient:
    """Asks `model` at the base address `url`. It may be shared between threads.

    The key is that of `key_variable(url)`, or else of the caller's own `variable`. Nothing is taken from `OPENAI_*`.
    """

    def __init__(self, url: str, model: str, variable: str | None = None) -> None:
        self.openai = require("openai", "server")
        self.url, self.model = url.rstrip("/"), model
        self.variable = key_variable(url)
        if variable and not os.environ.get(self.variable):
            self.variable = variable
        self._key = os.environ.get(self.variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise PidaError(f"{self.variable} holds a character that no key has; set it again")
        self._refused: set[str] = set()
        # A redirect would take the user's sentences to a host that they did not name.
        http = self.openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [self._sign]})
        self._client = self.openai.OpenAI(base_url=self.url, api_key="none", max_retries=_RETRIES, http_client=http)

    def ask(self, messages: Sequence[Mapping[str, str]], **sampling: float) -> str | None:
        """The answer to `messages`, or None if it is empty or was cut short.

        `sampling` holds options such as `temperature` and `seed`. One that the model refuses is left out from then on.
        """
        options = {name: value for name, value in sampling.items() if name not in self._refused}
        try:
            choice = self._client.chat.completions.create(model=self.model, messages=messages, **options).choices[0]
            answer = without_thoughts(choice.message.content or "").strip()
        except self.openai.APIStatusError as error:
            refused = {name for name in options if name in str(error.body)}
            if error.status_code not in (400, 422) or not refused:
                raise self._failure(error) from error
            self._refused.update(refused)
            return self.ask(messages, **sampling)
        except self.openai.APIConnectionError as error:
            cause = error.__cause__ or error
            raise PidaError(f"cannot reach {self.url}: {cause}; check it, then run again to resume") from error
        except (self.openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise PidaError(f"{self.url} sent no chat completion; the address usually ends in /v1") from error
        return answer if answer and choice.finish_reason not in ("length", "content_filter") else None

    def _sign(self, request: Any) -> None:
        """The library adds whatever the environment holds for OpenAI's own service, which no other may see."""
        for header in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[header]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _failure(self, error: Any) -> PidaError:
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        explanation = " ".join(re.sub(r"<[^>]*>", " ", str(body or "")).split())
        if self._key:
            explanation = explanation.replace(self._key, "[key]")
        cure = f"put its key in {self.variable}" if error.status_code in (401, 403) else "check the address and model"
        return PidaError(
            f"{self.url} answered {error.status_code} {explanation[:300]}; {cure}, then run again to resume"
        )
