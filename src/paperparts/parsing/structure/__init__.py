"""From labelled detections to a document: order, paragraphs, headings and captions."""
