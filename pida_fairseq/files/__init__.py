"""Reading users' text, and writing files so that nothing is lost."""

from pathlib import Path

from pida_fairseq.files.guard import FilePath, check_output, guarding_inputs, keep_input, name_of
from pida_fairseq.files.output import open_output, write_text, written_aside
from pida_fairseq.files.reading import MAX_LINE_BYTES, read_blocks, read_lines, read_parallel, read_text

DATA = Path(__file__).parent.parent / "data"

__all__ = [
    "DATA",
    "MAX_LINE_BYTES",
    "FilePath",
    "check_output",
    "guarding_inputs",
    "keep_input",
    "name_of",
    "open_output",
    "read_blocks",
    "read_lines",
    "read_parallel",
    "read_text",
    "write_text",
    "written_aside",
]
