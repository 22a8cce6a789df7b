"""What a language model is asked, and what of its answer is the translation."""

import re

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.models import Settings
from pida_fairseq.languages.codes import name_of_language

DEFAULT_PROMPT = r"Translate this Vietnamese text into English. Answer with the translation alone.\n{source}"
_MARK = re.compile(r"\{\w*\}")
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)|\A.*?</think>", re.DOTALL)


def fill(template: str, source: str) -> str:
    r"""Put `source` at the template's `{source}`, or at its only `{name}`, or else on a line after it.

    A typed `\n` is a line break, since a shell makes a real one hard to give.
    """
    template = _with_line_breaks(template)
    marks = set(_MARK.findall(template))
    if not marks:
        return template + source if not template or template[-1].isspace() else f"{template}\n{source}"
    if len(marks) > 1 and "{source}" not in marks:
        raise PidaError(f"--prompt has {' and '.join(sorted(marks))}; write {{source}} where the sentence goes")
    return template.replace("{source}" if "{source}" in marks else marks.pop(), source)


def conversation(settings: Settings, source: str) -> list[dict[str, str]]:
    """The turns that ask for one translation."""
    if settings.prompt is None and settings.target_lang:
        raise PidaError(f"the default prompt asks for English; give a --prompt that asks for {settings.target_lang}")
    if settings.prompt is None and settings.language == "en":
        raise PidaError("the default prompt asks for English, which the speech is in; give a --prompt")
    system = (
        [{"role": "system", "content": _with_line_breaks(settings.system_prompt)}] if settings.system_prompt else []
    )
    default = DEFAULT_PROMPT.replace("Vietnamese", name_of_language(settings.language))
    template = default if settings.prompt is None else settings.prompt
    return [*system, {"role": "user", "content": fill(template, source)}]


def without_thoughts(answer: str) -> str:
    """A reasoning model thinks aloud before it answers."""
    return _THOUGHTS.sub("", answer)


def _with_line_breaks(text: str) -> str:
    return text.replace(r"\n", "\n")
