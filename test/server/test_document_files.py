"""Reading files: each format, its headings, pages and offsets, and what is refused."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest

from document_files import archive, parsers_of, pdf, slow_pdf, word_file

MARKDOWN = (
    "# Pumps\n\nA pump moves **water**.\n\n## 소음\n\n1. Check\n2. 교체\n\n| Part | Life |\n|-|:-:|\n| seal | 2 |\n"
)
HTML = """<!DOCTYPE html><title>Guide</title><style>p { color: red }</style><nav>Home</nav>
<h1>Pumps</h1><p>A pump moves <b>water</b>.<script>alert(1)</script><h2>소음</h2><ol><li>Check<li><p>교체</ol>
<table><tr><th>Part<th>Life<tr><td>seal<td>2</table><p hidden>draft"""
PUMPS = [
    ("Pumps", None, "Pumps\n\nA pump moves water."),
    ("Pumps > 소음", None, "소음\n\n1. Check\n\n2. 교체\n\nPart | Life\nseal | 2"),
]


@pytest.fixture(scope="module")
def library(new_module_database):
    database = new_module_database()
    database.execute("SELECT coa.create_namespace('library')")
    return database


def passages(database, name, content, options=None):
    """The chunks of a file, whose offsets must find them in its text."""
    database.execute("SELECT coa.add_file(%s, %s, %s)", [name, content, options])
    text = database.value("SELECT coa.document_text(%s)", [name])
    rows = database.rows(
        "SELECT heading, page, text, start_offset, end_offset FROM coa.passages WHERE document = %s AND current"
        " ORDER BY chunk",
        [name],
    )
    assert [text[start:end] for *_, start, end in rows] == [row[2] for row in rows]
    assert "".join(text.split()) == "".join("".join(row[2].split()) for row in rows)
    return [row[:3] for row in rows]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pumps.md", MARKDOWN.encode()),
        ("PUMPS.MD", ("\ufeff" + MARKDOWN.replace("\n", "\r\n")).encode()),
        ("utf16.md", MARKDOWN.encode("utf-16")),
        ("matter.md", f"---\ntitle: Guide\ndraft: no\n---\n{MARKDOWN}".encode()),
        ("markdown", MARKDOWN.encode()),
        ("pumps.html", HTML.encode()),
        ("page", HTML.encode()),
        ("korean.htm", HTML.replace("<title>", "<meta charset=euc-kr><title>").encode("euc-kr")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_markup_gives_the_same_sections_however_it_is_saved(library, name, content):
    assert passages(library, name, content) == PUMPS


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("tags.md", b"Put <lot> in a <style> tag.\n\nMore.", "Put <lot> in a <style> tag.\n\nMore."),
        ("closed.md", b"<style>\np {}\n</style>\n\n<mark>One</mark><br>two", "One\ntwo"),
        ("log.md", b"\x1b[32mPassed\x1b[0m.", "Passed."),
        ("latin.html", "<meta charset=iso-8859-1><p>It costs 5 €.".encode("cp1252"), "It costs 5 €."),
        ("rare.html", "<meta charset=EUC-KR><p>똠방각하".encode("cp949"), "똠방각하"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_no_text_is_lost_or_added(library, name, content, text):
    assert passages(library, name, content) == [(None, None, text)]


def test_plain_text_keeps_its_marks_and_pages(library):
    content = "Sums\n====\n\n2*3*4 <b> 합계\fNext \x1b[1;31mpage\x1b[0m".encode("cp949")
    assert passages(library, "sums.txt", content, '{"encoding": "cp949"}') == [
        ("Sums", 1, "Sums\n\n2*3*4 <b> 합계"),
        ("Sums", 2, "Next page"),
    ]


@pytest.mark.parametrize("unit", ["A sentence of a few words. ", "긴문장", "x", "row | 😀\n"])
def test_long_text_is_cut_to_size_and_loses_nothing(library, unit):
    chunks = passages(library, "long.txt", (unit * 3000).encode())
    assert all(400 < len(text.encode()) <= 1400 for *_, text in chunks)


def test_a_pdf_has_headings_by_size_and_pages(library):
    first = [
        (20, "Bulletin"),
        (14, "Cause"),
        (10, "The seals were cured for too short a time, and so they hard-"),
        (10, "ened."),
    ]
    second = [(10, "It was found in May by the plant."), (14, "Remedy"), (10, "문 고무를 교체한다.")]
    assert passages(library, "bulletin", pdf(first, second)) == [
        (
            "Bulletin > Cause",
            1,
            "Bulletin\n\nCause\n\nThe seals were cured for too short a time, and so they hardened.",
        ),
        ("Bulletin > Cause", 2, "It was found in May by the plant."),
        ("Bulletin > Remedy", 2, "Remedy\n\n문 고무를 교체한다."),
    ]
    assert library.rows("SELECT format, title, pages FROM coa.documents WHERE name = 'bulletin'") == [
        ("pdf", "Bulletin", 2)
    ]


BODIES = [f"The seals of the {part} are checked once a year." for part in ("pump", "door", "drum", "valve")]


def page_texts(library, pages):
    return [" ".join(text.split()) for *_, text in passages(library, "pages.pdf", pdf(*pages))]


@pytest.mark.parametrize("foot", ["{}", "- {} -", "Page {} of 4", "{} / 4", "{}쪽", "10{}"])
def test_a_pdf_loses_its_page_numbers_and_has_a_running_head_once(library, foot):
    heads = ["Service manual", "Rev. 2024-03-01"] * 2
    pages = [[(9, heads[n], 800), (10, body, 750), (9, foot.format(n + 1), 40)] for n, body in enumerate(BODIES)]
    assert page_texts(library, pages) == [f"{heads[0]} {BODIES[0]}", f"{heads[1]} {BODIES[1]}", *BODIES[2:]]


def test_a_running_foot_may_hold_the_page_number(library):
    pages = [[(10, body), (9, f"Acme | {n}", 40)] for n, body in enumerate(BODIES, 1)]
    assert page_texts(library, pages) == [f"{BODIES[0]} Acme | 1", *BODIES[1:]]


@pytest.mark.parametrize(
    "lines",
    [
        lambda n: [(10, "Part | Life"), (10, BODIES[n])],
        lambda n: [(10, f"Lot {n + 1}"), (10, BODIES[n], 700)],
        lambda n: [(16, "Seals"), (10, BODIES[n], 700)],
        lambda n: [(10, BODIES[n]), (10, f"Total | {70 * n + 20}", 40)],
        lambda n: [(10, BODIES[n]), (10, str(n + 1), 400)],
        lambda n: [(10, BODIES[n], 84 if n < 2 else 700), (10, "Replace it.", 72)],
    ],
    ids=["a table's header", "a label", "a slide's title", "an amount", "a number amid the page", "a last paragraph"],
)
def test_what_only_looks_like_a_running_head_stays(library, lines):
    pages = [lines(n) for n in range(4)]
    assert page_texts(library, pages) == [" ".join(line[1] for line in page) for page in pages]


def test_a_partly_scanned_pdf_draws_a_warning(library):
    assert passages(library, "partly.pdf", pdf(None, [(10, "Typed.")])) == [(None, 2, "Typed.")]
    assert "1 of its 2 pages have no text" in library.connection.notices[-1]


def test_a_word_file_has_headings_tables_and_pages(library):
    assert passages(library, "manual.docx", word_file()) == [
        ("Service manual > Motors", 1, "Service manual\n\nMotors\n\nGrease the bearings every year."),
        ("Service manual > Motors > Torque", 2, "Torque\n\nBolt | Nm\nM8 | 24"),
    ]


BODY = "word/document.xml"


def test_wrapped_and_alternative_word_markup_is_read_once(library):
    def text(words):
        return f"<p><r><t>{words}</t></r></p>"

    def either(content):
        return f"<AlternateContent><Choice>{content}</Choice><Fallback>{content}</Fallback></AlternateContent>"

    cells = f"<customXml><tc>{text('a')}</tc></customXml><sdt><sdtContent><tc>{text('b')}</tc><tc>{text('c')}</tc>"
    table = f"<tbl>{either(f'<tr>{cells}</sdtContent></sdt></tr>')}</tbl>"
    boxed = f"<p><r><t>before</t>{either('<txbxContent>' + text('box') + '</txbxContent>')}<t>after</t></r></p>"
    file = archive(BODY, f"<document><body>{either(text('once'))}{table}{boxed}</body></document>".encode())
    assert passages(library, "wrapped.docx", file) == [(None, None, "once\n\na | b | c\n\nbefore\nbox\nafter")]


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
REFUSED = {
    "scanned.pdf": (lambda: pdf(None, None), "22023", "seems to be scanned"),
    "locked.pdf": (lambda: pdf([(10, "Secret")], encrypt="password"), "22023", "PDF is encrypted"),
    "cut.pdf": (lambda: pdf([(10, "Text")])[:400], "22023", "PDF is corrupt"),
    "text.pdf": (lambda: b"just text", "22023", "PDF is corrupt"),
    "cut.docx": (lambda: word_file()[:9000], "22023", "DOCX file is corrupt"),
    "xml.docx": (lambda: archive(BODY, b"<document><body>"), "22023", "DOCX file is corrupt"),
    "entity.docx": (
        lambda: archive(BODY, b'<!DOCTYPE d [<!ENTITY e "x">]><d>&e;</d>'),
        "22023",
        "DOCX file is corrupt",
    ),
    "locked.docx": (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "22023", "DOCX file is encrypted"),
    "old.doc": (lambda: OLE, "22023", "old binary format"),
    "sheet.xlsx": (lambda: archive("xl/workbook.xml", b"<workbook/>"), "22023", "not a DOCX file"),
    "bomb.docx": (lambda: archive(BODY, *[b" " * 2**20] * 130), "54000", "zip bomb"),
    "deep.html": (lambda: b"<div>" * 3000 + b"x", "54000", "nested too deeply"),
    "latin.txt": (lambda: "café".encode("latin-1"), "22023", "not text in the encoding UTF-8"),
    "photo.png": (lambda: b"\x89PNG\r\n\x1a\n\0\0", "22023", "not text"),
    "empty.md": (lambda: b"", "22023", "it is empty"),
    "blank.html": (lambda: b"<p> </p>", "22023", "no text"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(library, name):
    content, code, cause = REFUSED[name]
    with pytest.raises(psycopg2.Error, match=f'cannot add document "{name}": .*{cause}') as caught:
        library.execute("SELECT coa.add_file(%s, %s)", [name, content()])
    assert caught.value.pgcode == code
    assert not library.rows("SELECT FROM coa.documents WHERE name = %s", [name])


def test_an_oversized_file_is_refused(library):
    with pytest.raises(psycopg2.errors.ProgramLimitExceeded, match="too large"):
        library.execute("SELECT coa.add_document('big', repeat(repeat('x', 1024), 65 * 1024))")


def test_a_parser_that_hangs_is_stopped(library):
    with pytest.raises(psycopg2.errors.ProgramLimitExceeded, match="takes too long"):
        library.execute("SELECT coa.add_file('slow', %s, '{\"timeout_ms\": 200}')", [slow_pdf()])
    assert not parsers_of(library)


@pytest.mark.parametrize(
    ("interrupt", "message"),
    [
        (lambda session, _: session.connection.cancel(), "canceling statement"),
        (lambda _, parser: os.kill(parser, signal.SIGSEGV), "parser crashed"),
    ],
)
def test_a_cancel_or_a_crash_ends_the_parser_and_not_the_session(library, interrupt, message):
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(library.execute, "SELECT coa.add_file('slow', %s)", [slow_pdf()])
        while not (parsers := parsers_of(library)):
            assert not adding.done()
            time.sleep(0.01)
        interrupt(library, parsers[0])
        with pytest.raises(psycopg2.Error, match=message):
            adding.result()
    assert not parsers_of(library)
    assert library.value("SELECT count(*) FROM coa.documents WHERE name = 'slow'") == 0
