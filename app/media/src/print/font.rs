//! The bundled typeface as PDF glyph outlines, so that the sheets look alike on every computer.

use pdf_writer::types::{SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};

use crate::fonts;

/// Glyphs are drawn on a grid of this many units to the em.
const EM: f32 = 1000.0;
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
        let mut pen = Pen { content: Content::new(), at: (0.0, 0.0) };
        pen.content.start_shape_glyph(self.advance(character), BOUNDS.x1, BOUNDS.y1, BOUNDS.x2, BOUNDS.y2);
        let outline = self.face().and_then(|face| face.outline_glyphs().get(face.charmap().map(character)?));
        if character != ' ' && outline.is_some_and(|outline| outline.draw(Size::new(EM), &mut pen).is_ok()) {
            pen.content.fill_nonzero();
        }
        pen.content
    }
}

/// Writes an outline in whole units, which keeps the file small.
struct Pen {
    content: Content,
    at: (f32, f32),
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.content.move_to(x.round(), y.round());
        self.at = (x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.content.line_to(x.round(), y.round());
        self.at = (x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let towards = |(x, y): (f32, f32)| ((x + 2.0 * control_x) / 3.0, (y + 2.0 * control_y) / 3.0);
        let (first, second) = (towards(self.at), towards((x, y)));
        self.curve_to(first.0, first.1, second.0, second.1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.content.cubic_to(x1.round(), y1.round(), x2.round(), y2.round(), x.round(), y.round());
        self.at = (x, y);
    }

    fn close(&mut self) {
        self.content.close_path();
    }
}
