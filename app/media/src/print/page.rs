//! The paper, and what every page carries: a title, printing advice and check rulers.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::PrintError;
use super::canvas::{At, BLACK, Canvas, HAIRLINE, Type};

/// The side margin of all but the largest tags.
pub(super) const MARGIN: f32 = 12.0;
/// Where a page's own content may begin.
pub(super) const TOP: f32 = 23.0;
/// How far the ruler down the page is from its right edge. Its marks clear both the content and what printers cut off.
const SIDE_RULER: f32 = 8.2;
const FOOTER: f32 = 26.0;
const ADVICE: &str =
    "Print at 100% (actual size) on matt paper or card. No shiny tape or lamination: glare hides a tag.";

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    /// 210 x 297 mm.
    #[default]
    A4,
    /// 8.5 x 11 in.
    Letter,
}

impl Paper {
    pub(super) fn size(self) -> At {
        match self {
            Self::A4 => (210.0, 297.0),
            Self::Letter => (215.9, 279.4),
        }
    }

    /// Where a page's own content must end.
    pub(super) fn bottom(self) -> f32 {
        self.size().1 - FOOTER
    }
}

impl FromStr for Paper {
    type Err = PrintError;

    fn from_str(typed: &str) -> Result<Self, PrintError> {
        let named = |paper: &Self| paper.to_string().eq_ignore_ascii_case(typed.trim());
        [Self::A4, Self::Letter].into_iter().find(named).ok_or_else(|| PrintError::Paper(typed.to_owned()))
    }
}

pub(super) struct Page {
    pub(super) title: String,
    pub(super) canvas: Canvas,
    /// Whether its content reaches into the right margin, and leaves no room for a ruler there.
    pub(super) is_wide: bool,
    /// Whether its size matters, so that it needs the advice and the rulers.
    pub(super) is_true_size: bool,
}

impl Page {
    pub(super) fn new(title: impl Into<String>, paper: Paper) -> Self {
        Self { title: title.into(), canvas: Canvas::new(paper.size().1), is_wide: false, is_true_size: true }
    }

    /// Adds the header and the footer, and returns the drawing commands.
    pub(super) fn finish(self, paper: Paper, number: usize, count: usize) -> Vec<u8> {
        let (Self { title, mut canvas, is_wide, is_true_size }, (width, height)) = (self, paper.size());
        if !is_true_size {
            return canvas.finish();
        }
        canvas.text((MARGIN, 14.5), Type::HEADING, &title);
        canvas.text((MARGIN, 19.0), Type::NOTE, ADVICE);
        canvas.ending_at((width - MARGIN, 19.0), Type::NOTE, &format!("brikscope, {paper}, page {number} of {count}"));
        canvas.within((MARGIN, height - 17.0), 1.0, ruler);
        let other_way = if is_wide {
            "that each black square is as tall as it is wide"
        } else {
            canvas.downwards((width - SIDE_RULER, TOP), side_ruler);
            "the one down the side"
        };
        let check = &format!(
            "Before you cut, check this ruler with a real one, and {other_way}. If either is out by half a millimetre, \
             switch off \"fit to page\" and print again."
        );
        canvas.paragraph((MARGIN + 116.0, height - 19.5), width - 2.0 * MARGIN - 116.0, Type::NOTE, check);
        canvas.finish()
    }
}

/// 100 millimetres above a line and 4 inches below it.
fn scales(canvas: &mut Canvas) {
    const EIGHTH: f32 = 25.4 / 8.0;
    canvas.line(&[(0.0, 0.0), (32.0 * EIGHTH, 0.0)], HAIRLINE, BLACK);
    let mut scale = |steps: u8, step: f32, per_number: u8, side: f32| {
        for mark in 0..=steps {
            let length =
                1.0 + 0.8 * f32::from(u8::from(mark % per_number == 0) + u8::from(mark % (per_number / 2) == 0));
            canvas.line(&[(f32::from(mark) * step, 0.0), (f32::from(mark) * step, side * length)], HAIRLINE, BLACK);
        }
    };
    scale(100, 1.0, 10, -1.0);
    scale(32, EIGHTH, 8, 1.0);
}

/// The scales, with no room for numbers.
fn side_ruler(canvas: &mut Canvas) {
    scales(canvas);
    canvas.text((104.0, 1.0), Type::NOTE, "100 mm and 4 in");
}

/// The scales with their numbers.
fn ruler(canvas: &mut Canvas) {
    scales(canvas);
    for millimetres in (0..=100_u8).step_by(10) {
        canvas.centred((millimetres.into(), -3.4), Type::NOTE, &millimetres.to_string());
    }
    for inches in 0..=4_u8 {
        canvas.centred((f32::from(inches) * 25.4, 5.3), Type::NOTE, &inches.to_string());
    }
    canvas.text((104.0, -3.4), Type::NOTE, "mm");
    canvas.text((104.0, 5.3), Type::NOTE, "in");
}
