//! Text into outlines, in any script and direction that the bundled fonts or the system's cover.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use battle::overlay::Rect;
use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use unicode_bidi::ParagraphBidiInfo;
use vello_cpu::kurbo::{Affine, BezPath, Shape};

use crate::fonts;

/// From the middle of a line down to its baseline, in ems: half the height of a capital.
const BASELINE: f64 = 0.364;
/// The cache is emptied at this many lines. More would shape fewer lines twice, and hold more memory.
const MOST_LINES_KEPT: usize = 1024;

/// One line of text, one em high and centred on the origin.
pub(crate) struct Line {
    pub(crate) outline: BezPath,
    /// What the outline covers.
    pub(super) ink: Rect,
    width: f32,
}

/// Shapes lines of bold text, and keeps them.
pub(crate) struct Typesetter {
    /// In order of preference.
    faces: RefCell<Vec<Face>>,
    lines: RefCell<HashMap<String, Rc<Line>>>,
}

impl Default for Typesetter {
    fn default() -> Self {
        Self {
            faces: RefCell::new(
                [fonts::BOLD, fonts::FALLBACK, fonts::ICONS].into_iter().filter_map(|it| Face::new(it, 0)).collect(),
            ),
            lines: RefCell::default(),
        }
    }
}

impl Typesetter {
    pub(crate) fn width(&self, text: &str, size: f32) -> f32 {
        self.line(text).width * size
    }

    /// `text` on one line, cut short with an ellipsis if it is wider than `width`.
    pub(crate) fn fitted(&self, text: &str, size: f32, width: f32) -> String {
        let mut kept: Vec<char> = text.chars().take(300).map(|one| if one.is_control() { ' ' } else { one }).collect();
        let mut line: String = kept.iter().collect();
        while !kept.is_empty() && self.width(&line, size) > width {
            let share = width / self.width(&line, size);
            kept.truncate(((kept.len() as f32 * share) as usize).min(kept.len() - 1));
            line = kept.iter().collect::<String>().trim_end().to_owned() + "…";
        }
        line
    }

    /// `text` broken between words into at most `most` lines no wider than `width`.
    pub(crate) fn wrapped(&self, text: &str, size: f32, width: f32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut used = 0.0;
        // Chinese and Japanese have no spaces, and break after any character.
        let ends_word = |one: char| one.is_whitespace() || ('\u{2e80}'..='\u{9fff}').contains(&one);
        for word in text.split_inclusive(ends_word).take(400) {
            let (needs, is_last) = (self.width(word.trim_end(), size), lines.len() >= most);
            match lines.last_mut() {
                Some(line) if is_last || used + needs <= width => line.push_str(word),
                _ => {
                    lines.push(word.to_owned());
                    used = 0.0;
                }
            }
            used += needs + if word.ends_with(char::is_whitespace) { self.width(" ", size) } else { 0.0 };
        }
        lines.iter().map(|line| self.fitted(line.trim(), size, width)).collect()
    }

    pub(crate) fn line(&self, text: &str) -> Rc<Line> {
        let mut lines = self.lines.borrow_mut();
        if let Some(line) = lines.get(text) {
            return Rc::clone(line);
        }
        if lines.len() >= MOST_LINES_KEPT {
            lines.clear();
        }
        Rc::clone(lines.entry(text.to_owned()).or_insert(Rc::new(self.shape(text))))
    }

    fn shape(&self, text: &str) -> Line {
        let (mut outline, mut width) = (BezPath::new(), 0.0);
        if !text.is_empty() {
            let bidi = ParagraphBidiInfo::new(text, None);
            let (levels, runs) = bidi.visual_runs(0..text.len());
            for run in runs {
                let leftwards = levels[run.start].is_rtl();
                let mut parts = self.by_face(&text[run]);
                if leftwards {
                    parts.reverse();
                }
                for (face, part) in parts {
                    width = self
                        .faces
                        .borrow()
                        .get(face)
                        .map_or(width, |face| face.set(&part, leftwards, width, &mut outline));
                }
            }
        }
        outline.apply_affine(Affine::translate((-width / 2.0, BASELINE)));
        let ink = outline.bounding_box();
        let ink = Rect { min: [ink.x0 as f32, ink.y0 as f32], max: [ink.x1 as f32, ink.y1 as f32] };
        Line { outline, ink, width: width as f32 }
    }

    /// Cuts text where the first face that has a character changes.
    fn by_face(&self, text: &str) -> Vec<(usize, String)> {
        let mut parts: Vec<(usize, String)> = Vec::new();
        let mut faces = self.faces.borrow_mut();
        for character in text.chars() {
            let face = faces.iter().position(|face| face.outlines.charmap().map(character).is_some()).or_else(|| {
                faces.push(fonts::system_face(character).and_then(|face| Face::new(face.bytes, face.index))?);
                Some(faces.len() - 1)
            });
            match parts.last_mut() {
                Some((last, part)) if face.is_none_or(|face| face == *last) => part.push(character),
                _ => parts.push((face.unwrap_or(0), character.into())),
            }
        }
        parts
    }
}

struct Face {
    outlines: FontRef<'static>,
    shaper: harfrust::Font,
}

impl Face {
    fn new(bytes: &'static [u8], index: u32) -> Option<Self> {
        Some(Self {
            outlines: FontRef::from_index(bytes, index).ok()?,
            shaper: harfrust::Font::new(harfrust::font::Blob::from(bytes), index)?,
        })
    }

    /// Adds `text` to `outline` from `left` on, and says where it ends.
    fn set(&self, text: &str, leftwards: bool, mut left: f64, outline: &mut BezPath) -> f64 {
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(if leftwards { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, ShapeOptions::new()).is_err() {
            return left;
        }
        let unit = 1.0 / f64::from(self.outlines.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let origin = (left + f64::from(position.x_offset) * unit, -f64::from(position.y_offset) * unit);
            let place = Affine::translate(origin) * Affine::scale_non_uniform(unit, -unit);
            // A glyph that cannot be drawn leaves a gap.
            let glyph = fonts::glyph_outline(&self.outlines, GlyphId::new(info.glyph_id), Size::unscaled());
            outline.extend(place * glyph.unwrap_or_default());
            left += f64::from(position.x_advance) * unit;
        }
        left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arabic_joins_and_hebrew_runs_leftwards() {
        let typesetter = Typesetter::default();
        let apart: f32 = "سلسلة".chars().map(|letter| typesetter.width(&letter.to_string(), 1.0)).sum();
        assert!(typesetter.width("سلسلة", 1.0) < 0.85 * apart);
        // Lamed is the only letter that rises above the others; written first, it stands on the right.
        let line = typesetter.line("לאאאא");
        let points = line.outline.elements().iter().filter_map(|element| element.end_point());
        assert!(points.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap().x > 0.5);
    }

    #[test]
    #[cfg_attr(not(target_os = "linux"), ignore = "needs a system font with Chinese and Japanese")]
    fn chinese_and_japanese_are_drawn_from_a_system_font_and_wrap() {
        let typesetter = Typesetter::default();
        let [one, other, kana] = ["将", "軍", "さ"].map(|letter| typesetter.line(letter).outline.to_svg());
        assert!(one != other && one != kana && other != kana, "they are boxes");
        assert_eq!(typesetter.wrapped("将軍は橋を渡る", 20.0, 85.0, 3), ["将軍は橋", "を渡る"]);
    }

    #[test]
    fn long_text_is_wrapped_and_then_cut_short() {
        let typesetter = Typesetter::default();
        let lines = typesetter.wrapped(&"Ann shoots Bob. ".repeat(40), 20.0, 300.0, 2);
        assert_eq!(lines.len(), 2);
        assert!(lines[1].ends_with('…') && lines.iter().all(|line| typesetter.width(line, 20.0) <= 300.0));
        assert_eq!(typesetter.fitted("a\nb", 20.0, 300.0), "a b");
    }
}
