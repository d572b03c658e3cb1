"""The README and the pages of docs/, taken apart into blocks, code spans and shell commands."""

import re
import shlex
from dataclasses import dataclass

from support import CHECKOUT

FENCED = re.compile(r"^ *(```+|~~~+) *(\S*).*?\n(.*?)^ *\1 *$", re.DOTALL | re.MULTILINE)
SPAN = re.compile(r"(`+)(.+?)\1", re.DOTALL)
COMMAND_LINE = re.compile(r"""(?:'[^']*'|"[^"]*"|\\\n|.)+""")
VARIABLE = re.compile(r"([A-Z_]+)=")
# A span is a shell command if it has arguments and starts with one of these, or if it has an option.
PROGRAM = re.compile(r"make|sudo|apt\S*|npm|psql|createdb|pg_[a-z]+|curl|git|coa-gateway|ontop|[.\w]+/[\w/-]+")
OPTION = re.compile(r" --?[A-Za-z]")


# The commands that change the machine, which test/commands runs on a system of its own.
INSTALLING = {
    "provide": "sudo scripts/provide build",
    "install": "make && sudo make install",
    "check": "make installcheck",
    "package": "make deb",
    "apt": "sudo apt install ./build/postgresql-15-coa_*.deb",
}


@dataclass
class Block:
    language: str
    text: str


class Page:
    def __init__(self, path):
        self.path = path
        self.name = path.stem
        text = path.read_text(encoding="utf-8")
        self.blocks = [Block(language, content) for _, language, content in FENCED.findall(text)]
        self.prose = FENCED.sub("", text)
        self.spans = [" ".join(span.split()) for _, span in SPAN.findall(self.prose)]

    def texts(self, language):
        return [block.text for block in self.blocks if block.language == language]

    def command_lines(self):
        """Those of its sh blocks."""
        return [line for text in self.texts("sh") for line in COMMAND_LINE.findall(re.sub(r" +# .*", "", text))]

    def inline_command_lines(self):
        return [span for span in self.spans if is_command_line(span)]


def is_command_line(span):
    words = [word for word in span.split() if not VARIABLE.match(word)]
    return len(words) > 1 and bool(
        PROGRAM.fullmatch(words[0]) or re.fullmatch(r"[a-z-]+", words[0]) and OPTION.search(span)
    )


def commands(line):
    """The words of each command in a line, less sudo and its variables."""
    parts = [shlex.split(part) for part in line.split(" && ")]
    return [[word for word in words if word != "sudo" and not VARIABLE.match(word)] for words in parts]


def is_task(line):
    """Whether it builds or tests coa, which is left to test/commands."""
    return all(re.match(r"make$|micromamba$|scripts/|\.ci/|bench/", program) for program, *_ in commands(line))


PAGES = {path.stem: Page(path) for path in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]}


def all_command_lines():
    return [line for page in PAGES.values() for line in page.command_lines() + page.inline_command_lines()]


def task_lines():
    return [line for line in all_command_lines() if is_task(line)]
