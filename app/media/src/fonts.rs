//! The bundled typefaces, shared by the window and the CPU painter. Their licences are beside the files.

use skrifa::instance::Size;
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use vello_cpu::kurbo::{BezPath, PathEl, Point};

/// Inter Regular, for running text.
pub const REGULAR: &[u8] = include_bytes!("../fonts/Inter-Regular.otf");
/// Inter SemiBold, for labels and headings.
pub const BOLD: &[u8] = include_bytes!("../fonts/Inter-SemiBold.otf");
/// DejaVu Sans, for the symbols and scripts that Inter lacks.
pub const FALLBACK: &[u8] = include_bytes!("../fonts/DejaVuSans.ttf");

/// A glyph's outline at `size`, with y upward. `None` if it cannot be drawn.
pub(crate) fn glyph_outline(face: &FontRef<'_>, glyph: GlyphId, size: Size) -> Option<BezPath> {
    let mut elements = Vec::new();
    face.outline_glyphs().get(glyph)?.draw(size, &mut elements).ok()?;
    let at = |x: f32, y: f32| Point::new(x.into(), y.into());
    let converted = |element| match element {
        PathElement::MoveTo { x, y } => PathEl::MoveTo(at(x, y)),
        PathElement::LineTo { x, y } => PathEl::LineTo(at(x, y)),
        PathElement::QuadTo { cx0, cy0, x, y } => PathEl::QuadTo(at(cx0, cy0), at(x, y)),
        PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => PathEl::CurveTo(at(cx0, cy0), at(cx1, cy1), at(x, y)),
        PathElement::Close => PathEl::ClosePath,
    };
    Some(elements.into_iter().map(converted).collect())
}
