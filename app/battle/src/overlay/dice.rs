//! Dice, drawn as dice.

use super::{Colour, Drawing, Rect, Spot};

impl Drawing {
    /// A die `size` across that shows `face`: pips on a d6, and a number on the others' outlines.
    /// Negative `sides` make it a penalty die, which is red.
    pub fn die(&mut self, centre: Spot, size: f32, sides: i32, face: u16, opacity: f32) {
        let body = if sides < 0 { Colour::BAD } else { Colour::rgb(0xfaf7ef) }.faded(opacity);
        let ink = Colour::INK.faded(opacity);
        let place = |[x, y]: Spot| [centre[0] + x * size / 2.0, centre[1] + y * size / 2.0];
        match outline(sides.abs()) {
            Some(corners) => {
                let points: Vec<Spot> = corners.iter().copied().map(place).collect();
                self.fill(points.clone(), body);
                self.line(points, true, size * 0.06, body);
            }
            None => self.plate(Rect::about(centre, [size; 2]), size * 0.2, body),
        }
        if sides.abs() == 6 && (1..=6).contains(&face) {
            pips(face).for_each(|pip| self.dot(place(pip), size * 0.1, ink));
        } else {
            let text = face.to_string();
            let em = size * if text.len() > 2 { 0.4 } else { 0.54 };
            self.text(place([0.0, if sides.abs() == 4 { 0.3 } else { 0.0 }]), text, em, ink);
        }
    }
}

fn outline(sides: i32) -> Option<&'static [Spot]> {
    match sides {
        4 => Some(&[[0.0, -1.0], [1.05, 0.9], [-1.05, 0.9]]),
        8 => Some(&[[0.0, -1.05], [1.0, 0.0], [0.0, 1.05], [-1.0, 0.0]]),
        10 => Some(&[[0.0, -1.05], [1.0, -0.15], [1.0, 0.35], [0.0, 1.0], [-1.0, 0.35], [-1.0, -0.15]]),
        12 => Some(&[[0.0, -1.0], [1.0, -0.27], [0.62, 0.92], [-0.62, 0.92], [-1.0, -0.27]]),
        20 => Some(&[[0.0, -1.05], [0.92, -0.52], [0.92, 0.52], [0.0, 1.05], [-0.92, 0.52], [-0.92, -0.52]]),
        _ => None,
    }
}

fn pips(face: u16) -> impl Iterator<Item = Spot> {
    const PAIRS: [Spot; 3] = [[0.5, -0.5], [0.5, 0.5], [0.5, 0.0]];
    let pairs = PAIRS.into_iter().take(usize::from(face / 2)).flat_map(|[x, y]| [[x, y], [-x, -y]]);
    pairs.chain((face % 2 == 1).then_some([0.0, 0.0]))
}
