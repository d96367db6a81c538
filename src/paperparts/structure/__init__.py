"""From labelled areas to a document: order, paragraphs, headings and captions."""
