//! Drawing on a page, mostly in shades of grey: millimetres from its top left corner, with y downward.

use battle::overlay::Colour;
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Str};
use vello_cpu::kurbo::{Affine, BezPath};
use vision::TagCells;

use super::font::{EM, Font, fill};

pub(super) const POINTS_PER_MILLIMETRE: f32 = 72.0 / 25.4;
pub(super) const BLACK: f32 = 0.0;
pub(super) const DARK: f32 = 0.35;
pub(super) const MIDDLE: f32 = 0.6;
pub(super) const LIGHT: f32 = 0.88;
pub(super) const WHITE: f32 = 1.0;
/// The width of a cut line.
pub(super) const HAIRLINE: f32 = 0.15;
const LINE: f32 = 0.25;

/// x and y.
pub(super) type At = (f32, f32);

/// A typeface, its size in millimetres to the em, and its shade.
#[derive(Clone, Copy)]
pub(super) struct Type(pub(super) Font, pub(super) f32, pub(super) f32);

impl Type {
    pub(super) const HEADING: Self = Self(Font::Bold, 3.8, BLACK);
    pub(super) const BODY: Self = Self(Font::Regular, 3.0, BLACK);
    pub(super) const NOTE: Self = Self(Font::Regular, 2.5, DARK);

    pub(super) fn width(self, text: &str) -> f32 {
        self.0.width(text) * self.1
    }
}

pub(super) struct Canvas(Content);

impl Canvas {
    pub(super) fn new(page_height: f32) -> Self {
        let (mut content, scale) = (Content::new(), POINTS_PER_MILLIMETRE);
        content.transform([scale, 0.0, 0.0, -scale, 0.0, page_height * scale]);
        content.set_line_join(LineJoinStyle::RoundJoin).set_line_cap(LineCapStyle::ButtCap);
        Self(content)
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.0.finish().into_vec()
    }

    /// Draws with the origin moved to `origin`, and enlarged by `scale`.
    pub(super) fn within(&mut self, origin: At, scale: f32, draw: impl FnOnce(&mut Self)) {
        self.0.save_state().transform([scale, 0.0, 0.0, scale, origin.0, origin.1]);
        draw(self);
        self.0.restore_state();
    }

    /// Draws from `origin` with x running down the page.
    pub(super) fn downwards(&mut self, origin: At, draw: impl FnOnce(&mut Self)) {
        self.0.save_state().transform([0.0, 1.0, -1.0, 0.0, origin.0, origin.1]);
        draw(self);
        self.0.restore_state();
    }

    /// A rectangle with no outline.
    pub(super) fn patch(&mut self, (x, y): At, (width, height): At, shade: f32) {
        self.0.set_fill_gray(shade).rect(x, y, width, height).fill_nonzero();
    }

    /// The same in colour.
    pub(super) fn band(&mut self, (x, y): At, (width, height): At, Colour(channels): Colour) {
        let [red, green, blue, _] = channels.map(|channel| f32::from(channel) / 255.0);
        self.0.set_fill_rgb(red, green, blue).rect(x, y, width, height).fill_nonzero();
    }

    /// A line of text that has been shaped, in black and one millimetre to the em.
    pub(super) fn outline(&mut self, text: &BezPath) {
        self.within((0.0, 0.0), 1.0 / EM, |canvas| {
            fill(canvas.0.set_fill_gray(BLACK), &(Affine::scale(EM.into()) * text))
        });
    }

    /// An outlined rectangle.
    pub(super) fn block(&mut self, (x, y): At, (width, height): At, shade: f32) {
        self.shape(&[(x, y), (x + width, y), (x + width, y + height), (x, y + height)], shade);
    }

    /// An outlined polygon.
    pub(super) fn shape(&mut self, corners: &[At], shade: f32) {
        self.0.set_fill_gray(shade).set_stroke_gray(DARK).set_line_width(LINE);
        self.path(corners).close_fill_nonzero_and_stroke();
    }

    /// An outlined circle.
    pub(super) fn disc(&mut self, (x, y): At, radius: f32, shade: f32) {
        let handle = radius * 0.552;
        self.0.set_fill_gray(shade).set_stroke_gray(DARK).set_line_width(LINE).move_to(x + radius, y);
        for (c, s) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            let (from, to) = ((x + radius * c, y + radius * s), (x - radius * s, y + radius * c));
            self.0.cubic_to(from.0 - handle * s, from.1 + handle * c, to.0 + handle * c, to.1 + handle * s, to.0, to.1);
        }
        self.0.close_fill_nonzero_and_stroke();
    }

    pub(super) fn line(&mut self, points: &[At], width: f32, shade: f32) {
        self.0.set_stroke_gray(shade).set_line_width(width);
        self.path(points).stroke();
    }

    pub(super) fn dashes(&mut self, points: &[At]) {
        self.0.set_dash_pattern([1.2, 0.8], 0.0);
        self.line(points, HAIRLINE, DARK);
        self.0.set_dash_pattern([], 0.0);
    }

    /// An arrow that points up the page from its tip downward.
    pub(super) fn arrow(&mut self, (x, y): At, length: f32) {
        let outline = [(0.0, 0.0), (0.38, 0.5), (0.12, 0.5), (0.12, 1.0), (-0.12, 1.0), (-0.12, 0.5), (-0.38, 0.5)];
        self.0.set_fill_gray(BLACK);
        self.path(&outline.map(|(across, down)| (x + across * length, y + down * length))).fill_nonzero();
    }

    /// A tag's black square, as one path so that no seams show between its cells.
    pub(super) fn tag(&mut self, (x, y): At, side: f32, cells: TagCells) {
        let (inside, cell) = (1..cells.side() - 1, side / (cells.side() - 2) as f32);
        self.0.save_state().transform([cell, 0.0, 0.0, cell, x - cell, y - cell]).set_fill_gray(BLACK);
        for row in inside.clone() {
            for column in inside.clone().filter(|&column| !cells.is_white(column, row)) {
                self.0.rect(column as f32, row as f32, 1.0, 1.0);
            }
        }
        self.0.fill_nonzero().restore_state();
    }

    /// A line of ASCII text from the left end of its baseline.
    pub(super) fn text(&mut self, (x, y): At, Type(font, size, shade): Type, text: &str) {
        self.0.set_fill_gray(shade).begin_text().set_font(font.name(), size);
        self.0.set_text_matrix([1.0, 0.0, 0.0, -1.0, x, y]).show(Str(text.as_bytes())).end_text();
    }

    pub(super) fn centred(&mut self, (x, y): At, style: Type, text: &str) {
        self.text((x - style.width(text) / 2.0, y), style, text);
    }

    pub(super) fn ending_at(&mut self, (x, y): At, style: Type, text: &str) {
        self.text((x - style.width(text), y), style, text);
    }

    /// Text broken into lines no wider than `width`.
    pub(super) fn paragraph(&mut self, (x, y): At, width: f32, style: Type, text: &str) {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if style.width(&format!("{line} {word}")) <= width => *line += &format!(" {word}"),
                _ => lines.push(word.to_owned()),
            }
        }
        for (number, line) in lines.iter().enumerate() {
            self.text((x, y + number as f32 * style.1 * 1.35), style, line);
        }
    }

    fn path(&mut self, points: &[At]) -> &mut Content {
        for (number, &(x, y)) in points.iter().enumerate() {
            _ = if number == 0 { self.0.move_to(x, y) } else { self.0.line_to(x, y) };
        }
        &mut self.0
    }
}
