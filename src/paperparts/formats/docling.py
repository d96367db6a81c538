"""document.docling.json: a DoclingDocument, for tools built on Docling. The export is one-way."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

import msgspec
from PIL import Image

from paperparts.core.document import Block, Cell, Document, PageBox, SpanStyle
from paperparts.core.errors import needing_extra
from paperparts.core.markers import BULLET, ENUMERATOR
from paperparts.core.record import Reference
from paperparts.formats.bibliography import web_address
from paperparts.formats.plain import plain_text

with needing_extra("data"):
    from docling_core.types import doc

_LABELS = {
    "caption": doc.DocItemLabel.CAPTION,
    "footnote": doc.DocItemLabel.FOOTNOTE,
    "reference": doc.DocItemLabel.REFERENCE,
    "formula": doc.DocItemLabel.FORMULA,
    "listing": doc.DocItemLabel.CODE,
    "title": doc.DocItemLabel.TITLE,
}


def to_docling(document: Document, pictures: Mapping[str, list[Image.Image]], dpi: int) -> bytes:
    """`pictures` are those of figures and tables, by their ids. A very long one has several."""
    result = doc.DoclingDocument(name=document.source.name)
    for page in document.pages:
        result.add_page(page.number + 1, doc.Size(width=page.width, height=page.height))
    captioned = {(each.caption.page, each.caption.box): each.id for each in document.figures if each.caption}
    floats: dict[str, doc.FloatingItem] = {}
    items: dict[str, doc.DocItem] = {}  # by the id of their block
    links = {reference.id: _link(reference) for reference in document.references}
    lists: list[doc.ListGroup] = []
    last_item = None
    for block in document.blocks:
        item: doc.DocItem
        place, start = block.regions[0], 0
        if block.role == "list_item":
            del lists[block.level or 1 :]
            if len(lists) < (block.level or 1):
                lists.append(result.add_list_group(parent=last_item if lists else None))
            enumerator = ENUMERATOR.match(block.text)
            start = marker.end() if (marker := enumerator or BULLET.match(block.text)) else 0
            text, sign = plain_text(block.text, block.spans, start), block.text[:start].strip()
            item = last_item = result.add_list_item(text, bool(enumerator), sign, orig=block.text, parent=lists[-1])
        elif block.role == "figure":
            item = floats[block.id] = result.add_picture()
        elif block.role == "table":
            item = floats[block.id] = result.add_table(_table(block.cells or []))
        elif block.role == "heading":
            item = result.add_heading(_text(block), orig=block.text, level=block.level or 1)
        elif block.role == "furniture":
            at_top = place.box.y1 < document.page(place.page).height / 2
            label = doc.DocItemLabel.PAGE_HEADER if at_top else doc.DocItemLabel.PAGE_FOOTER
            item = result.add_text(label, block.text, content_layer=doc.ContentLayer.FURNITURE)
        else:
            owner = floats.get(captioned.get((place.page, place.box), "")) if block.role == "caption" else None
            label = _LABELS.get(block.role, doc.DocItemLabel.TEXT)
            item = result.add_text(label, _text(block), orig=block.text, parent=owner, hyperlink=links.get(block.id))
            if owner:
                owner.captions.append(item.get_ref())
        if block.role not in ("list_item", "furniture"):
            lists.clear()
        if block.id in floats and block.id in pictures:
            first, *later = (doc.ImageRef.from_pil(picture, dpi) for picture in pictures[block.id])
            floats[block.id].image = first
            for image in later:  # an item has room for one
                result.add_picture(image=image)
        item.prov = _provenance(block, start, len(getattr(item, "text", "")))
        items[block.id] = item
    _add_mentions(document, items, floats)
    _add_record(result, document, items)
    return str(result.model_dump_json(by_alias=True, exclude_none=True)).encode()


def _link(reference: Reference) -> str | None:
    """Docling refuses a malformed address, so only identifiers become links."""
    if reference.doi:
        return web_address(f"https://doi.org/{reference.doi}")
    return web_address(f"https://arxiv.org/abs/{reference.arxiv_id}") if reference.arxiv_id else None


def _add_mentions(document: Document, items: dict[str, doc.DocItem], floats: dict[str, doc.FloatingItem]) -> None:
    for block in document.blocks:
        for target in _targets(block, "mention"):
            if target in floats:
                floats[target].references.append(items[block.id].get_ref())


def _add_record(result: doc.DoclingDocument, document: Document, items: dict[str, doc.DocItem]) -> None:
    """Docling has no fields for it, and prints an item's `meta` as text. So it goes among the furniture."""
    cited_by = defaultdict(list)
    for block in document.blocks:
        for target in _targets(block, "citation"):
            cited_by[target].append(items[block.id].self_ref)
    references = [
        msgspec.to_builtins(each) | {"id": items[each.id].self_ref, "cited_by": cited_by[each.id]}
        for each in document.references
        if each.id in items
    ]
    group = result.add_group(name="record", content_layer=doc.ContentLayer.FURNITURE)
    group.meta = doc.BaseMeta(
        paperparts__metadata=msgspec.to_builtins(document.metadata), paperparts__references=references
    )


def _targets(block: Block, style: SpanStyle) -> list[str]:
    return list(dict.fromkeys(target for span in block.spans if span.style == style for target in span.targets))


def _text(block: Block) -> str:
    """Docling takes a formula's text for LaTeX."""
    if block.role == "formula":
        return (block.spans[0].latex or "") if block.spans else ""
    return plain_text(block.text, block.spans)


def _provenance(block: Block, start: int, length: int) -> list[doc.ProvenanceItem]:
    """Each region with its characters of the item's text, which begins at `start` of the block's."""
    breaks = [len(plain_text(block.text, block.spans, start, end)) for end in block.breaks]
    spans = list(pairwise([0, *breaks, length])) if breaks else [(0, length)] * len(block.regions)
    return [
        doc.ProvenanceItem(page_no=place.page + 1, bbox=_box(place), charspan=span)
        for place, span in zip(block.regions, spans, strict=True)
    ]


def _box(place: PageBox | Cell) -> doc.BoundingBox:
    return doc.BoundingBox.from_tuple(place.box, doc.CoordOrigin.TOPLEFT)


def _table(cells: list[Cell]) -> doc.TableData:
    return doc.TableData(
        num_rows=max((cell.row + cell.row_span for cell in cells), default=0),
        num_cols=max((cell.column + cell.column_span for cell in cells), default=0),
        table_cells=[
            doc.TableCell(
                text=plain_text(cell.text, cell.spans),
                bbox=_box(cell),
                row_span=cell.row_span,
                col_span=cell.column_span,
                start_row_offset_idx=cell.row,
                end_row_offset_idx=cell.row + cell.row_span,
                start_col_offset_idx=cell.column,
                end_col_offset_idx=cell.column + cell.column_span,
                column_header=cell.is_header,
            )
            for cell in cells
        ],
    )
