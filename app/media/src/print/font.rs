//! The bundled typeface as PDF glyph outlines, so that the sheets look alike on every computer.

use pdf_writer::types::{SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use vello_cpu::kurbo::{BezPath, CubicBez, PathEl};

use crate::fonts;

/// Glyphs are drawn on a grid of this many units to the em.
pub(super) const EM: f32 = 1000.0;
/// The characters of the sheets, which are plain ASCII.
const CHARACTERS: std::ops::RangeInclusive<u8> = b' '..=b'~';
const BOUNDS: Rect = Rect { x1: -200.0, y1: -400.0, x2: 1300.0, y2: 1100.0 };

#[derive(Clone, Copy, Debug)]
pub(super) enum Font {
    Regular,
    Bold,
}

impl Font {
    pub(super) fn name(self) -> Name<'static> {
        match self {
            Self::Regular => Name(b"Regular"),
            Self::Bold => Name(b"Bold"),
        }
    }

    /// The width of a text, in ems.
    pub(super) fn width(self, text: &str) -> f32 {
        text.chars().map(|character| self.advance(character)).sum::<f32>() / EM
    }

    /// Adds the typeface to a document as a Type 3 font, whose text can still be searched.
    pub(super) fn embed(self, pdf: &mut Pdf, next: &mut Ref) -> Ref {
        let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"UCS"), supplement: 0 };
        let mut meanings = UnicodeCmap::<u8>::new(Name(b"ASCII"), system);
        let mut glyphs = Vec::new();
        for code in CHARACTERS {
            let glyph = next.bump();
            pdf.stream(glyph, &self.glyph(code.into()).finish());
            meanings.pair(code, code.into());
            glyphs.push((format!("uni{code:04X}"), glyph));
        }
        let (id, to_unicode) = (next.bump(), next.bump());
        pdf.cmap(to_unicode, &meanings.finish());

        let named = glyphs.iter().map(|(name, glyph)| (Name(name.as_bytes()), *glyph));
        let mut font = pdf.type3_font(id);
        font.bbox(BOUNDS).matrix([1.0 / EM, 0.0, 0.0, 1.0 / EM, 0.0, 0.0]).to_unicode(to_unicode);
        font.first_char(*CHARACTERS.start()).last_char(*CHARACTERS.end());
        font.widths(CHARACTERS.map(|code| self.advance(code.into())));
        font.encoding_custom().differences().consecutive(*CHARACTERS.start(), named.clone().map(|(name, _)| name));
        font.char_procs().pairs(named).finish();
        id
    }

    fn face(self) -> Option<FontRef<'static>> {
        FontRef::new(match self {
            Self::Regular => fonts::REGULAR,
            Self::Bold => fonts::BOLD,
        })
        .ok()
    }

    fn advance(self, character: char) -> f32 {
        let advance = |face: FontRef<'_>| {
            face.glyph_metrics(Size::new(EM), LocationRef::default()).advance_width(face.charmap().map(character)?)
        };
        self.face().and_then(advance).unwrap_or_default().round()
    }

    fn glyph(self, character: char) -> Content {
        let mut content = Content::new();
        content.start_shape_glyph(self.advance(character), BOUNDS.x1, BOUNDS.y1, BOUNDS.x2, BOUNDS.y2);
        let outline = |face: FontRef<'_>| fonts::glyph_outline(&face, face.charmap().map(character)?, Size::new(EM));
        if let Some(outline) = self.face().and_then(outline).filter(|outline| !outline.is_empty()) {
            fill(&mut content, &outline);
        }
        content
    }
}

/// Fills an outline in whole units, which keeps the file small. PDF has only cubic curves.
pub(super) fn fill(content: &mut Content, outline: &BezPath) {
    let whole = |value: f64| value.round() as f32;
    for (index, element) in outline.iter().enumerate() {
        match (element, outline.get_seg(index).map(|segment| segment.to_cubic())) {
            (PathEl::MoveTo(to), _) => content.move_to(whole(to.x), whole(to.y)),
            (PathEl::LineTo(to), _) => content.line_to(whole(to.x), whole(to.y)),
            (PathEl::QuadTo(..) | PathEl::CurveTo(..), Some(CubicBez { p1, p2, p3, .. })) => {
                content.cubic_to(whole(p1.x), whole(p1.y), whole(p2.x), whole(p2.y), whole(p3.x), whole(p3.y))
            }
            _ => content.close_path(),
        };
    }
    content.fill_nonzero();
}
