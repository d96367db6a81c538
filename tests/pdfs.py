"""Small PDFs written operator by operator, so that each test states exactly what is on its page."""

import re

from paperparts.reading.pdf import Pdf

FONTS = {"R": "Times-Roman", "B": "Times-Bold", "I": "Times-Italic", "H": "Helvetica", "C": "Courier"}
HEIGHT = 792


def text(x, y, words, size=10, font="R", more=""):
    """`y` is the baseline, from the top of a letter page."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"q BT /{font} {size} Tf {more} 1 0 0 1 {x} {HEIGHT - y} Tm ({escaped}) Tj ET Q\n"


def rectangle(x0, y0, x1, y1, colour="0 0 1"):
    return f"q {colour} rg {x0} {HEIGHT - y1} {x1 - x0} {y1 - y0} re f Q\n"


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def build(*pages, page_entries="", fonts="", xobjects="", objects=(), trailer="", resources="", catalog=""):
    """`objects` are numbered from 3, for `fonts`, `xobjects` and `trailer` to refer to."""
    standard = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in FONTS.items()
    )
    resources = f"/Resources << /Font << {standard} {fonts} >> /XObject << {xobjects} >> {resources} >>"
    first_page = 3 + len(objects)
    kids = " ".join(f"{first_page + 2 * index} 0 R" for index in range(len(pages)))
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 {HEIGHT}] >>",
        *objects,
    ]
    for index, content in enumerate(pages):
        contents = first_page + 2 * index + 1
        bodies += [
            f"<< /Type /Page /Parent 2 0 R /Contents {contents} 0 R {resources} {page_entries} >>",
            stream(content),
        ]
    data, offsets = "%PDF-1.5\n", []
    for number, body in enumerate(bodies, 1):
        offsets.append(len(data))
        data += f"{number} 0 obj\n{body}\nendobj\n"
    table = f"xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n" + "".join(
        f"{offset:010} 00000 n \n" for offset in offsets
    )
    end = f"trailer\n<< /Size {len(bodies) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF\n"
    return (data + table + end).encode("cp1252")


def read(*pages, **options):
    with Pdf(build(*pages, **options)) as pdf:
        return pdf.content(0)


def to_unicode(claims):
    """A font's map from codes to the characters that it claims for them."""
    pairs = " ".join(f"<{code:02x}> <{target.encode('utf-16-be').hex()}>" for code, target in claims.items())
    cmap = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
    return stream(cmap + f"{len(claims)} beginbfchar {pairs} endbfchar endcmap")


def coded(x, y, codes, size=10, font="F"):
    return f"BT /{font} {size} Tf 1 0 0 1 {x} {HEIGHT - y} Tm <{bytes(codes).hex()}> Tj ET\n"


class AnyScript:
    """A font that claims any characters, each half an em wide, or a whole one if it is an ideograph."""

    def __init__(self):
        self.codes = {" ": 32}

    def rows(self, x, y, *lines, size=10, right_to_left=False):
        """`lines` are in the order in which they stand on the page. `x` is their start."""
        content = ""
        for number, line in enumerate(lines):
            codes = [self.codes.setdefault(each, self._free()) for each in line]
            left = x - right_to_left * size * len(line) / 2
            content += coded(left, y + 1.4 * size * number, codes, size)
        return content

    def _free(self):
        return next(code for code in range(33, 256) if code not in self.codes.values())

    @property
    def options(self):
        claims = {code: character for character, code in self.codes.items()}
        widths = " ".join("1000" if "\u2e80" < claims.get(code, "") < "\uffa0" else "500" for code in range(256))
        encoding = f"/Encoding << /Differences [33 {'/H ' * 223}] >> /FirstChar 0 /LastChar 255 /Widths [{widths}]"
        font = f"/F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Narrow {encoding} /ToUnicode 3 0 R >>"
        return {"objects": [to_unicode(claims)], "fonts": font}


def locked():
    keys = f"/O <{'ab' * 32}> /U <{'cd' * 32}>"
    return build(
        text(72, 100, "secret"),
        objects=[f"<< /Filter /Standard /V 1 /R 2 /P -44 {keys} >>"],
        trailer=f"/Encrypt 3 0 R /ID [<{'01' * 16}> <{'01' * 16}>]",
    )


IMAGE = stream("A" * 4, "/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8")
SCAN = f"q 612 0 0 {HEIGHT} 0 0 cm /Image Do Q\n"
WITH_IMAGE = {"objects": [IMAGE], "xobjects": "/Image 3 0 R"}


def rows(x, y, *lines, size=10, font="C", indent=0):
    """In Courier, lines of equal length are justified."""
    return "".join(
        text(x + indent * (number == 0), y + 1.2 * size * number, line, size, font) for number, line in enumerate(lines)
    )


def rule(x0, y0, x1, y1):
    return rectangle(x0, y0, max(x1, x0 + 0.4), max(y1, y0 + 0.4), "0 0 0")


def small_paper(path, words="Some words on a page."):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(build("".join(text(72, 100 + 12 * row, words) for row in range(3))))
    return path


def mutated(data, dice):
    """With bytes flipped, numbers made extreme, or stretches cut out, repeated or moved."""
    data = bytearray(data)
    for _ in range(dice.choice((1, 1, 3, 10, 50))):
        start = dice.randrange(len(data))
        part = slice(start, start + dice.choice((1, 4, 40, 400)))
        match dice.randrange(6):
            case 0:
                data[start] = dice.randrange(256)
            case 1:
                data[part] = data[part] * dice.choice((0, 2, 20)) or b" "
            case 2:
                data[part] = data[(other := dice.randrange(len(data))) : other + len(data[part])]
            case _ if number := re.compile(rb"-?\d+\.?\d*").search(data, start):
                extreme = dice.choice(
                    (b"0", b"-1", b"1", b"99999", b"-3000", b"2147483647", b"0.00001", b"9" * 40 + b".0")
                )
                data[slice(*number.span())] = extreme
    return bytes(data)
