//! Inches, points, headings and footprints on a game table.
