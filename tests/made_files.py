"""Small files of each kind, and what is read from them."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from metaphor_allennlp import read_documents

# For a module's `pytestmark`: a warning that no test expects is an error.
STRICT = [
    pytest.mark.filterwarnings("error::metaphor_allennlp.MetaphorWarning"),
    pytest.mark.usefixtures("allennlp"),  # It moves to an empty folder.
]


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def prose(name, content, **options):
    (document,) = read_documents(saved(name, content), **options)
    return "".join(document.text)


def parts(name, content, **options):
    documents = read_documents(saved(name, content), **options)
    return [(each.name, each.metadata, " ".join("".join(each.text).split())) for each in documents]


def pdf(*pages):
    """A page is a list of lines, or the operators that draw it."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 600 800]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        shown = "".join(f"({line})Tj T* " for line in page)
        drawn = page if isinstance(page, str) else f"BT /F 10 Tf 12 TL 50 700 Td {shown}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def docx(body, footnote="", styles="", **more):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    note = f'<w:footnote w:id="2"><w:p>{run(footnote)}</w:p></w:footnote>'
    links = "".join(f'<Relationship Id="{name}" Target="part.{name}"/>' for name in more)
    return zipped(
        {
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {space}>{note}</w:footnotes>",
            "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/part.{name}": part for name, part in more.items()},
        }
    )


def open_document(kind, body, styles=""):
    prefixes = ("office", "text", "table", "style", "draw")
    spaces = " ".join(
        f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{p}:1.0"' for p in prefixes
    )
    content = f"{styles}<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{content}</office:document-content>",
        }
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def xlsx(*sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()
