"""A model behind an OpenAI-compatible server as a translator."""

from concurrent.futures import ThreadPoolExecutor

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.chat import ChatClient
from pida_fairseq.evaluation.models import Settings
from pida_fairseq.evaluation.prompt import conversation

_ATTEMPTS = 3


def is_server(name: str) -> bool:
    return name.startswith(("http://", "https://"))


class ServerTranslator:
    max_source_tokens = 4000  # in characters, since the server's tokenizer is unknown

    def __init__(self, address: str, settings: Settings) -> None:
        url, _, model = address.partition("#")
        if not model:
            raise PidaError("name the server's model after its address, as in https://HOST/v1#MODEL")
        self.client, self.settings = ChatClient(url, model), settings
        self.identity = self.client.url, model, conversation(settings, "{source}")

    def count_tokens(self, text: str) -> int:
        return len(text)

    def __call__(self, texts: list[str]) -> list[str | None]:
        with ThreadPoolExecutor(len(texts)) as pool:
            return list(pool.map(self._translate, texts))

    def _translate(self, text: str) -> str | None:
        answers = (self.client.ask(conversation(self.settings, text), temperature=0) for _ in range(_ATTEMPTS))
        return next(filter(None, answers), None)
