"""document.docling.json: a DoclingDocument, for tools built on Docling. The export is one-way."""

from paperparts.core.document import Block, Cell, Document, Place
from paperparts.core.errors import needing_extra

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


def to_docling(document: Document) -> bytes:
    result = doc.DoclingDocument(name=document.source.name)
    for number, page in enumerate(document.pages, 1):
        result.add_page(number, doc.Size(width=page.width, height=page.height))
    captioned = {(each.caption.page, each.caption.box): each.id for each in document.figures if each.caption}
    floats: dict[str, doc.FloatingItem] = {}
    lists: list[doc.ListGroup] = []
    last_item = None
    for block in document.blocks:
        item: doc.DocItem
        place = block.regions[0]
        if block.role == "list_item":
            del lists[block.level or 1 :]
            if len(lists) < (block.level or 1):
                lists.append(result.add_list_group(parent=last_item if lists else None))
            item = last_item = result.add_list_item(block.text, parent=lists[-1])
        elif block.role == "figure":
            item = floats[block.id] = result.add_picture()
        elif block.role == "table":
            item = floats[block.id] = result.add_table(_table(block.cells or []))
        elif block.role == "heading":
            item = result.add_heading(block.text, level=block.level or 1)
        elif block.role == "furniture":
            at_top = place.box.y1 < document.pages[place.page].height / 2
            label = doc.DocItemLabel.PAGE_HEADER if at_top else doc.DocItemLabel.PAGE_FOOTER
            item = result.add_text(label, block.text, content_layer=doc.ContentLayer.FURNITURE)
        else:
            owner = floats.get(captioned.get((place.page, place.box), "")) if block.role == "caption" else None
            item = result.add_text(
                _LABELS.get(block.role, doc.DocItemLabel.TEXT), _text(block), orig=block.text, parent=owner
            )
            if owner:
                owner.captions.append(item.get_ref())
        if block.role not in ("list_item", "furniture"):
            lists.clear()
        item.prov = [_provenance(each, len(getattr(item, "text", ""))) for each in block.regions]
    return str(result.model_dump_json(by_alias=True, exclude_none=True)).encode()


def _text(block: Block) -> str:
    """Docling takes a formula's text for LaTeX."""
    if block.role == "formula":
        return (block.spans[0].latex or "") if block.spans else ""
    return block.text


def _provenance(place: Place, length: int) -> doc.ProvenanceItem:
    return doc.ProvenanceItem(page_no=place.page + 1, bbox=_box(place), charspan=(0, length))


def _box(place: Place | Cell) -> doc.BoundingBox:
    return doc.BoundingBox.from_tuple(place.box, doc.CoordOrigin.TOPLEFT)


def _table(cells: list[Cell]) -> doc.TableData:
    return doc.TableData(
        num_rows=max((cell.row + cell.row_span for cell in cells), default=0),
        num_cols=max((cell.column + cell.column_span for cell in cells), default=0),
        table_cells=[
            doc.TableCell(
                text=cell.text,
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
