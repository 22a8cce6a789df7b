"""Tell a corpus's format from its name and its first lines."""

import re
from pathlib import Path

from pida_fairseq.corpora.csv_rows import find_delimiter
from pida_fairseq.corpora.fields import Field, Source
from pida_fairseq.corpora.layout import names_columns, usual_width
from pida_fairseq.corpora.lines import first_lines
from pida_fairseq.corpora.quoting import first_rows
from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath

FORMATS = ("text", "tsv", "csv", "jsonl", "parquet")

_BY_SUFFIX = {
    ".tsv": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".zip", ".arrow", ".tmx", ".srt", ".vtt")
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
# Not `{name} đã đến` or `[Nhạc]`.
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*(?:\[\s*)?(?:\d+,\s*)?".*[],]\s*$', re.MULTILINE)
_SUBTITLES = re.compile(r"^(?:WEBVTT\b|\[Script Info\]|[\d:]+[.,]\d+(?: *--> *|,)\d+:[\d:]+[.,]\d+)", re.MULTILINE)
_MARKUP = re.compile(r"\A\s*<(?:\?xml|!DOCTYPE|html|tmx|xliff)\b|^msgid \"", re.MULTILINE | re.IGNORECASE)


def _suffix(path: FilePath) -> str:
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSED else name.suffix


def format_by_name(path: FilePath) -> str | None:
    return _BY_SUFFIX.get(_suffix(path))


def refuse_misleading_name(output: FilePath, path: FilePath, format: str) -> None:
    """The output has the input's format, whatever it is called."""
    named = format_by_name(output)
    if format == "parquet":
        misleads = named not in (None, format) or Path(output).suffix.lower() in (".txt", *_COMPRESSED)
    else:
        misleads = named not in (None, "tsv" if format == "text" else format)
    if (misleads or _suffix(output) in _NEVER_WRITTEN) and Path(output).suffixes[-2:] != Path(path).suffixes[-2:]:
        suffix = "txt" if format == "text" else format
        raise PidaError(f"{output} would hold {format}, since formats are not converted; end its name in .{suffix}")


def format_by_content(start: str, source: Source, fallback: str, output: FilePath) -> str:
    """For a file that is taken for text or TSV only because nothing says otherwise."""
    if _JSON.match(start):
        return "jsonl"
    if _MARKUP.search(start):
        raise PidaError(f"{source.file} is XML, HTML or a PO file; export its sentences as TSV, or give --format text")
    if not _looks_like_csv(start, source):
        return fallback
    if source.column is None and format_by_name(output) != "csv":
        raise PidaError(f"{source.file} looks like CSV; give --format csv, or --format text if a line is one sentence")
    return "csv"


def refuse_subtitles(start: str, source: Source) -> None:
    if _SUBTITLES.search("\n".join(line for line in first_lines(start) if "\t" not in line.strip())):
        raise PidaError(
            f"{source.file} holds subtitles, whose numbers and times would be read aloud; give only the spoken text, "
            "one sentence a line"
        )


def _looks_like_csv(start: str, source: Source) -> bool:
    lines = [line for line in first_lines(start)[:100] if line.strip()]
    if 2 * sum("\t" in line or "|||" in line for line in lines) >= len(lines):
        return False
    sample = "\n".join(lines)
    delimiter = find_delimiter(sample)
    rows = first_rows(sample, delimiter)
    width = usual_width(rows)
    alike = [row for row in rows if len(row) == width]
    if width == 1 or 2 * len(alike) <= len(rows):
        return False
    if names_columns(alike[0], source) and len(alike) > 1:
        return True
    # Prose has a space after its commas, but for those inside numbers, and is in one language throughout.
    tight = re.compile(rf"\S{re.escape(delimiter)}[^\s\d]|[^\s\d]{re.escape(delimiter)}\d")
    has_bars = delimiter == "|" and len(alike) > 1
    if not has_bars and 2 * sum(bool(tight.search(line)) for line in lines) <= len(rows):
        return False
    own = [source.holds_language(Field.of("", cells).sample) for cells in zip(*alike, strict=True)]
    return any(own) and (not all(own) or len(alike) > 2)
