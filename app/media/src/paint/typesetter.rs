//! Text into outlines, in any script and direction that the bundled fonts cover.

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
    faces: Vec<Face>,
    lines: RefCell<HashMap<String, Rc<Line>>>,
}

impl Default for Typesetter {
    fn default() -> Self {
        Self {
            faces: [fonts::BOLD, fonts::FALLBACK].into_iter().filter_map(Face::new).collect(),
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

    /// `text` broken at spaces into at most `most` lines no wider than `width`.
    pub(crate) fn wrapped(&self, text: &str, size: f32, width: f32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut used = 0.0;
        for word in text.split_whitespace().take(200) {
            let (needs, is_last) = (self.width(word, size) + self.width(" ", size), lines.len() >= most);
            match lines.last_mut() {
                Some(line) if is_last || used + needs <= width => line.extend([" ", word]),
                _ => {
                    lines.push(word.to_owned());
                    used = 0.0;
                }
            }
            used += needs;
        }
        lines.iter().map(|line| self.fitted(line, size, width)).collect()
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
                    width = self.faces.get(face).map_or(width, |face| face.set(&part, leftwards, width, &mut outline));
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
        for character in text.chars() {
            let face = self.faces.iter().position(|face| face.outlines.charmap().map(character).is_some());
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
    fn new(bytes: &'static [u8]) -> Option<Self> {
        Some(Self {
            outlines: FontRef::new(bytes).ok()?,
            shaper: harfrust::Font::new(harfrust::font::Blob::from(bytes), 0)?,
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
    fn long_text_is_wrapped_and_then_cut_short() {
        let typesetter = Typesetter::default();
        let lines = typesetter.wrapped(&"Ann shoots Bob. ".repeat(40), 20.0, 300.0, 2);
        assert_eq!(lines.len(), 2);
        assert!(lines[1].ends_with('…') && lines.iter().all(|line| typesetter.width(line, 20.0) <= 300.0));
        assert_eq!(typesetter.fitted("a\nb", 20.0, 300.0), "a b");
    }
}
