//! What a ring says of its piece with no words: its insignia, its hit points, and the ties to its squad.

use std::collections::BTreeMap;

use rules::{Game, HitPoints, Insignia, Kind, Piece, PieceInfo};
use serde::Serialize;
use tabletop::{Inches, Point};

use super::label::Attachment;
use super::pieces::attachment;
use super::{Colour, Drawing, Ends, Icon, Layer, Livery, Overlay, Pen, Rect, Viewport, ring_radius};

const MOST_ICONS: usize = 3;
/// With more hit points than this, the gauge is one bar.
const MOST_PIPS: u32 = 8;
/// Mates who stand further apart are not tied, since the line would cross the battle.
const LONGEST_TIE: Inches = Inches(8.0);

/// The marks at the foot of one ring. They are part of it, and so are never left out as a label may be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct RingMarks {
    ring: Attachment,
    insignia: Vec<Insignia>,
    hit_points: Option<HitPoints>,
    colour: Colour,
    pub(super) opacity: f32,
}

impl Overlay {
    pub(super) fn ring_marks(&mut self, piece: &Piece, info: &PieceInfo, colour: Colour, opacity: f32) {
        let insignia: Vec<Insignia> = info.insignia.iter().copied().take(MOST_ICONS).collect();
        let hit_points = info.hit_points.filter(|points| points.all > 1);
        if piece.is_alive() && (!insignia.is_empty() || hit_points.is_some()) {
            self.marks.extend(attachment(piece).map(|ring| RingMarks { ring, insignia, hit_points, colour, opacity }));
        }
    }

    /// Ties each squad's figures together by the shortest lines that join them all.
    pub(super) fn squad_ties(&mut self, game: &Game, opacity: impl Fn(&Piece) -> f32) {
        let mut squads: BTreeMap<_, Vec<(&Piece, Point)>> = BTreeMap::new();
        for piece in game.pieces().filter(|it| it.kind == Kind::Figure && it.is_alive() && it.aboard.is_none()) {
            if let (Some(squad), Some(at)) = (&piece.squad, piece.at()) {
                squads.entry((piece.side, squad)).or_default().push((piece, at));
            }
        }
        for ((side, _), mut loose) in squads {
            let pen = Pen::solid(Livery::of(game, side).colour, 1.6);
            let mut tied = Vec::from_iter(loose.pop());
            // Prim's algorithm, with each loose figure's nearest tied one.
            let mut nearest = vec![0; loose.len()];
            let gap = |a: (&Piece, Point), b: (&Piece, Point)| a.1.distance(b.1);
            while let Some(next) = (0..loose.len())
                .min_by(|&a, &b| gap(loose[a], tied[nearest[a]]).0.total_cmp(&gap(loose[b], tied[nearest[b]]).0))
            {
                let (one, other) = (loose.swap_remove(next), tied[nearest.swap_remove(next)]);
                let (length, rims) = (gap(one, other), [one.0, other.0].map(ring_radius));
                if length > rims[0] + rims[1] && length <= LONGEST_TIE {
                    let ends = vec![
                        one.1.towards(other.1, rims[0].0 / length.0),
                        other.1.towards(one.1, rims[1].0 / length.0),
                    ];
                    self.stroke(Layer::Guides, ends, Ends::Open, pen.faded(0.8 * opacity(one.0).min(opacity(other.0))));
                }
                for (&figure, nearest) in loose.iter().zip(&mut nearest) {
                    if gap(figure, one) < gap(figure, tied[*nearest]) {
                        *nearest = tied.len();
                    }
                }
                tied.push(one);
            }
        }
    }
}

impl RingMarks {
    /// The room that the icons take, and the gauge.
    pub(super) fn places(&self, view: &Viewport<'_>) -> Option<(Vec<Rect>, Option<Rect>)> {
        let ring = view.patch(self.ring)?;
        let side = (ring.size()[0] * 0.5).clamp(12.0 * view.scale, 18.0 * view.scale);
        let icon = |index: usize| {
            Rect::about([ring.max[0] - side * 0.15, ring.max[1] - side * (0.4 + 0.92 * index as f32)], [side; 2])
        };
        let width = (ring.size()[0] * 0.8).clamp(16.0 * view.scale, 44.0 * view.scale);
        let gauge = self.hit_points.map(|_| Rect::about([ring.centre()[0], ring.max[1]], [width, 5.5 * view.scale]));
        Some(((0..self.insignia.len()).map(icon).collect(), gauge))
    }

    pub(super) fn paint(&self, view: &Viewport<'_>, drawing: &mut Drawing) {
        let Some((icons, gauge)) = self.places(view) else { return };
        let shade = |colour: Colour| colour.faded(self.opacity);
        if let Some((HitPoints { left, all }, gauge)) = self.hit_points.zip(gauge) {
            drawing.plate(gauge, view.scale * 2.0, shade(Colour::INK));
            let (inner, ink) =
                (gauge.grown(-view.scale), shade(if left == all { Colour::WHITE } else { Colour::AMBER }));
            let (pips, step) = if all <= MOST_PIPS { (left, 1.0 / all as f32) } else { (1, left as f32 / all as f32) };
            for pip in 0..pips {
                let [width, height] = inner.size();
                let corner = [inner.min[0] + width * step * pip as f32, inner.min[1]];
                drawing.plate(Rect::sized(corner, [(width * step - view.scale * 0.8).max(1.0), height]), 0.0, ink);
            }
        }
        for (&insignia, place) in self.insignia.iter().zip(icons) {
            let (centre, side) = (place.centre(), place.size()[0]);
            drawing.dot(centre, side * 0.5, shade(self.colour));
            drawing.dot(centre, side * 0.43, shade(Colour::INK));
            let ink = if insignia == Insignia::WeaponLost { Colour::AMBER } else { Colour::WHITE };
            drawing.text(centre, Icon::from(insignia).to_string(), side * 0.72, shade(ink));
        }
    }
}
