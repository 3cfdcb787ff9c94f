//! Speech bubbles and portraits, over a finished picture.

use battle::overlay::{Colour, Drawing, Rect, Spot};
use calibration::PictureSize;
use image::{RgbaImage, imageops};

use crate::paint::Painter;
use crate::projection::scale;

const MOST_LINES: usize = 8;

/// Some words, and the spot that they come from.
pub(super) struct Bubble<'a> {
    pub(super) from: Spot,
    pub(super) words: &'a str,
}

/// A piece's name and likeness.
pub(super) struct Portrait {
    pub(super) name: String,
    pub(super) colour: Colour,
    pub(super) picture: Option<RgbaImage>,
}

/// Sets `portraits` along the foot of `picture`, and draws `bubbles` clear of them and of each other where it can.
pub(super) fn add(picture: &mut RgbaImage, bubbles: &[Bubble<'_>], portraits: &[Portrait], painter: &mut Painter) {
    let size = PictureSize::new(picture.width(), picture.height());
    let (unit, bounds) = (scale(size) * 1.3, Rect::sized([0.0; 2], [size.width as f32, size.height as f32]));
    let (mut drawing, mut taken, mut likenesses) = (Drawing::default(), Vec::new(), Vec::new());
    let (margin, label) = (8.0 * unit, 22.0 * unit);
    let side = (104.0 * unit).min(bounds.max[0] / portraits.len().max(1) as f32 - 1.5 * margin).floor();
    for (index, portrait) in portraits.iter().enumerate() {
        let height = label + if portrait.picture.is_some() { side } else { 0.0 };
        let corner = [margin + index as f32 * (side + 1.5 * margin), bounds.max[1] - margin - height].map(f32::round);
        let card = Rect::sized(corner, [side, height]);
        drawing.plate(card.grown(3.0 * unit), 5.0 * unit, portrait.colour);
        let name = painter.typesetter.fitted(&portrait.name, 14.0 * unit, side);
        drawing.text([card.centre()[0], card.max[1] - label / 2.0 + unit], name, 14.0 * unit, Colour::INK);
        likenesses.extend(portrait.picture.as_ref().map(|likeness| (corner, likeness)));
        taken.push(card);
    }
    taken.extend(bubbles.iter().map(|bubble| Rect::about(bubble.from, [30.0 * unit; 2])));
    for bubble in bubbles {
        let rect = draw_bubble(&mut drawing, bubble, (bounds, &taken), unit, painter);
        taken.push(rect);
    }
    painter.paint(&drawing, picture);
    for ([x, y], likeness) in likenesses {
        let scaled = imageops::resize(likeness, side as u32, side as u32, imageops::FilterType::CatmullRom);
        imageops::replace(picture, &scaled, x as i64, y as i64);
    }
}

fn draw_bubble(
    drawing: &mut Drawing,
    bubble: &Bubble<'_>,
    (bounds, taken): (Rect, &[Rect]),
    unit: f32,
    painter: &Painter,
) -> Rect {
    let (em, from) = (17.0 * unit, bounds.nearest(bubble.from));
    let lines = painter.typesetter.wrapped(bubble.words, em, (260.0 * unit).min(bounds.max[0] * 0.8), MOST_LINES);
    let width = lines.iter().map(|line| painter.measure(line, em)).fold(em, f32::max);
    let size = [width + 1.4 * em, (lines.len() as f32 * 1.25 + 0.8) * em];
    let place = |[right, down]: [f32; 2]| {
        let centre = [from[0] + right * size[0] * 0.6, from[1] + down * (size[1] / 2.0 + 2.2 * em)];
        Rect::about(centre, size).slid_into(bounds.grown(-0.4 * em))
    };
    let places = [-1.0, 1.0, -2.0, 2.0].into_iter().flat_map(|down| [0.2, 1.0, -1.0].map(|right| place([right, down])));
    let rect = places.min_by_key(|rect| taken.iter().filter(|other| other.overlaps(*rect)).count()).unwrap_or(bounds);

    let root = rect.grown(-0.8 * em).nearest(from);
    let along = [from[0] - root[0], from[1] - root[1]];
    let across = [-along[1], along[0]].map(|part| part * 0.5 * em / along[0].hypot(along[1]).max(1.0));
    let tail = vec![[root[0] + across[0], root[1] + across[1]], from, [root[0] - across[0], root[1] - across[1]]];
    drawing.line(tail.clone(), true, 4.0 * unit, Colour::INK);
    drawing.plate(rect.grown(2.0 * unit), em + 2.0 * unit, Colour::INK);
    drawing.plate(rect, em, Colour::WHITE);
    drawing.fill(tail, Colour::WHITE);
    for (index, line) in lines.into_iter().enumerate() {
        drawing.text([rect.centre()[0], rect.min[1] + (index as f32 * 1.25 + 1.025) * em], line, em, Colour::INK);
    }
    rect
}
