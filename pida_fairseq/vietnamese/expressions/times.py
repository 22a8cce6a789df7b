"""Times of day, durations and the age of a pregnancy."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import either, then
from pida_fairseq.vietnamese.expressions.context import Context

_TIME = re.compile("([01]?[0-9]|2[0-4])([hHg]|: ?)([0-5][0-9])(?::([0-5][0-9])| ?h|p|ph|')?")
_HOUR_OR_GRAMS = re.compile("([01]?[0-9]|2[0-4]) ?g")
_MINUTES = re.compile("([0-9]{1,3})(?:'|p|ph)")
_WEEKS = re.compile("([1-4]?[0-9])[wW](?:([0-6])[dD])?")
_DILUTIONS = frozenset("1:10 1:16 1:20 1:32 1:40 1:50 16:10".split())


def read(text: str, context: Context) -> Choices | None:
    if found := _TIME.fullmatch(text):
        hours, mark, minutes, seconds = found.groups()
        if mark[0] == ":" and text[-1] != "h" and not _is_time(text, context):
            return None
        return _time(int(hours), minutes, seconds, context)
    if found := _HOUR_OR_GRAMS.fullmatch(text):
        if context.before == "clock" or (context.after == "daypart" and "dose" not in context.topics):
            return [(1.0, f"{int(found[1])} giờ")]
        is_in_doubt = context.after == "daypart" or (context.before == "since" and "dose" not in context.topics)
        return [] if is_in_doubt else None
    if found := _MINUTES.fullmatch(text):
        is_duration = context.before in ("duration", "every", "about", "since") or text.endswith("ph")
        return [(1.0, f"{int(found[1])} phút")] if is_duration and int(found[1]) <= 180 else []
    if (found := _WEEKS.fullmatch(text)) and (found[2] or "pregnancy" in context.topics):
        return then(found[1], "tuần", f"{found[2]} ngày" if found[2] else "")
    return None


def _is_time(text: str, context: Context) -> bool:
    if context.before == "clock" or context.after in ("daypart", "hour"):
        return text.count(":") == 1 or context.after != "hour" or context.before in ("clock", "since")
    if context.is_unknown:
        return text not in _DILUTIONS
    if context.is_about("ratio", "score") or context.counts or text in _DILUTIONS or " " in text:
        return False
    if text.count(":") > 1:
        return context.before == "since"  # most others are the results of races
    looks_like_one = text[0] == "0" or text.endswith(":00")
    return looks_like_one or context.before in ("since", "about", "daypart") or context.is_about("clock")


def _time(hours: int, minutes: str, seconds: str | None, context: Context) -> Choices:
    start, past = f"{hours} giờ", int(minutes)
    if seconds:
        return [(1.0, f"{start} {past} phút {int(seconds)} giây")]
    if not past:
        return [(1.0, str(hours) if context.after == "hour" else start)]
    short = f"{start} {' '.join(minutes) if past < 10 else minutes}"
    if context.after == "minute":
        return [(1.0, short)]
    scripts = [(0.55, f"{start} {past} phút"), (0.45, short)]
    return either((0.75, scripts), (0.25, [(1.0, f"{start} rưỡi")])) if past == 30 else scripts
