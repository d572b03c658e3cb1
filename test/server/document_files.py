"""PDF and DOCX files as real libraries write them, sound and broken, and the processes that read them."""

import io
import zipfile
from pathlib import Path

import docx
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

KOREAN_FONT = "HYSMyeongJo-Medium"
pdfmetrics.registerFont(UnicodeCIDFont(KOREAN_FONT))


def pdf(*pages, **options):
    """A page is a list of (size, line) or (size, line, height above its foot), or None for a picture."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for lines in pages:
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (20, 20))), 50, 50)
        top = 780
        for size, line, *height in lines or []:
            top = height[0] if height else top - size * 1.2
            canvas.setFont("Helvetica" if line.isascii() else KOREAN_FONT, size)
            canvas.drawString(50, top, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def slow_pdf(zeros=9):
    """A few kilobytes that draw a line 10 ** zeros times."""
    file = io.BytesIO()
    canvas = Canvas(file)
    for depth in range(zeros + 1):
        canvas.beginForm(f"form{depth}")
        canvas.line(0, 0, 1, 1)
        for _ in range(10 if depth else 0):
            canvas.doForm(f"form{depth - 1}")
        canvas.endForm()
    canvas.doForm(f"form{zeros}")
    canvas.drawString(50, 780, "Done.")
    canvas.save()
    return file.getvalue()


def word_file():
    document = docx.Document()
    document.add_heading("Service manual", 0)
    document.add_heading("Motors", 1)
    paragraph = document.add_paragraph("Grease the bear")
    paragraph.add_run("ings").bold = True
    paragraph.add_run(" every year.")
    document.add_page_break()
    document.add_heading("Torque", 2)
    table = document.add_table(2, 2)
    for cell, text in zip([cell for row in table.rows for cell in row.cells], ["Bolt", "Nm", "M8", "24"], strict=True):
        cell.text = text
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def archive(name, *pieces):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped, zipped.open(name, "w") as part:
        for piece in pieces:
            part.write(piece)
    return file.getvalue()


def parsers_of(session):
    """The running processes that the session's backend has started."""
    parent = str(session.connection.get_backend_pid())
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            number, name, _state, parent_number = status.read_text().split()[:4]
        except OSError:
            continue
        if name == "(coa_extract)" and parent_number == parent:
            found.append(int(number))
    return found
