"""The line model: it labels the lines and graphics of a page, and links them into detections."""
