"""PDF and DOCX files as real libraries write them, sound and broken."""

import io
import zipfile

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


def slow_pdf():
    """A few kilobytes that draw nothing a billion times."""
    file = io.BytesIO()
    canvas = Canvas(file)
    for depth in range(10):
        canvas.beginForm(f"form{depth}")
        canvas.line(0, 0, 1, 1)
        for _ in range(10 if depth else 0):
            canvas.doForm(f"form{depth - 1}")
        canvas.endForm()
    canvas.doForm("form9")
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
