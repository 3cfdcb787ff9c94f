//! The typefaces that the window and the CPU painter share. The bundled ones have their licences beside them.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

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
/// The few Material Design Icons that are used.
pub const ICONS: &[u8] = include_bytes!("../fonts/Icons.ttf");

/// One face of a font file of this computer's.
#[derive(Clone, Copy)]
pub struct SystemFace {
    /// The file, which is read once and kept.
    pub bytes: &'static [u8],
    /// Which of its faces.
    pub index: u32,
}

struct SystemFonts {
    all: fontdb::Database,
    in_use: Vec<SystemFace>,
    looked_up: HashMap<char, Option<SystemFace>>,
}

/// A face of this computer's that can draw `character`, if the bundled ones cannot. The first such call reads the
/// system's list of fonts.
pub fn system_face(character: char) -> Option<SystemFace> {
    static FONTS: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
        let mut all = fontdb::Database::new();
        all.load_system_fonts();
        Mutex::new(SystemFonts { all, in_use: Vec::new(), looked_up: HashMap::new() })
    });
    let is_bundled = |bytes| FontRef::new(bytes).is_ok_and(|face| face.charmap().map(character).is_some());
    if character.is_ascii() || character.is_control() || [BOLD, FALLBACK, ICONS].into_iter().any(is_bundled) {
        return None;
    }
    let SystemFonts { all, in_use, looked_up } = &mut *FONTS.lock().unwrap_or_else(PoisonError::into_inner);
    let draws = |bytes: &[u8], index| {
        let outline = |face: FontRef<'_>| glyph_outline(&face, face.charmap().map(character)?, Size::unscaled());
        FontRef::from_index(bytes, index).ok().and_then(outline).is_some_and(|outline| !outline.is_empty())
    };
    *looked_up.entry(character).or_insert_with(|| {
        in_use.iter().copied().find(|face| draws(face.bytes, face.index)).or_else(|| {
            let mut faces: Vec<&fontdb::FaceInfo> = all.faces().collect();
            faces.sort_by_key(|face| {
                let is_sans = ["Sans", "Gothic", "Hei"].iter().any(|word| face.post_script_name.contains(word));
                (face.style != fontdb::Style::Normal, !is_sans, face.weight.0.abs_diff(500), &face.post_script_name)
            });
            let keep =
                |bytes: &[u8], index| draws(bytes, index).then(|| SystemFace { bytes: bytes.to_vec().leak(), index });
            faces.into_iter().find_map(|face| all.with_face_data(face.id, keep)?).inspect(|face| in_use.push(*face))
        })
    })
}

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
