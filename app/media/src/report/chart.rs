//! The chart of what each side has left, turn by turn.

use battle::overlay::{Colour, Drawing, Livery, Spot};
use calibration::PictureSize;
use image::RgbImage;
use rules::{Game, SideId};

use crate::paint::Painter;
use crate::story::{Strength, points, side_name};

const SIZE: PictureSize = PictureSize::new(1400, 560);
const LEFT: f32 = 90.0;
const RIGHT: f32 = 1060.0;
const TOP: f32 = 40.0;
const BOTTOM: f32 = 490.0;
const EM: f32 = 21.0;

/// `games` are the battle at its start and after each turn.
pub(super) fn picture(games: &[Game], painter: &mut Painter) -> RgbImage {
    let mut drawing = Drawing::default();
    let sides: Vec<SideId> = games.last().into_iter().flat_map(Game::sides).map(|(id, _)| id).collect();
    let most =
        games.iter().flat_map(|game| sides.iter().map(|&side| Strength::of(game, side).left)).fold(1.0, f64::max);
    let step = round_step(most / 5.0);
    let lines = (most / step).ceil();
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value / (lines * step)) as f32;
    let x = |index: usize| LEFT + (RIGHT - LEFT) * index as f32 / (games.len().max(2) - 1) as f32;
    for value in (0..=lines as u32).map(|line| f64::from(line) * step) {
        drawing.line(vec![[LEFT, y(value)], [RIGHT, y(value)]], false, 1.0, Colour::WHITE.faded(0.16));
        drawing.text(
            [LEFT - 18.0 - painter.measure(&points(value), EM) / 2.0, y(value)],
            points(value),
            EM,
            Colour::GREY,
        );
    }
    for (index, game) in games.iter().enumerate().step_by(games.len().div_ceil(10).max(1)) {
        let label = if index == 0 { "Start".to_owned() } else { format!("Turn {}", game.turn().round.max(1)) };
        drawing.text([x(index), BOTTOM + 34.0], label, EM, Colour::GREY);
    }
    let livery = |side: SideId| Livery::of(games.last().unwrap_or(&Game::default()), Some(side));
    let mut ends: Vec<(f32, SideId, f64)> = Vec::new();
    for &side in &sides {
        let values: Vec<f64> = games.iter().map(|game| Strength::of(game, side).left).collect();
        let spots: Vec<Spot> = values.iter().enumerate().map(|(index, &value)| [x(index), y(value)]).collect();
        drawing.line(spots.clone(), false, 4.0, livery(side).colour);
        spots.into_iter().for_each(|spot| drawing.emblem(livery(side), spot, 7.5, 1.0));
        ends.extend(values.last().map(|&value| (y(value), side, value)));
    }
    ends.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut floor = f32::MAX;
    for (rank, (level, side, value)) in ends.iter().enumerate() {
        floor = level.max(TOP + 28.0 * (ends.len() - 1 - rank) as f32).min(floor - 28.0);
        let name = games.last().map(|game| side_name(game, Some(*side))).unwrap_or_default();
        let label = format!("{}  {}", points(*value), painter.typesetter.fitted(&name, EM, 230.0));
        drawing.text([RIGHT + 24.0 + painter.measure(&label, EM) / 2.0, floor], label, EM, livery(*side).colour.pale());
    }
    painter.picture(&drawing, SIZE, Colour::INK)
}

/// The least of 1, 2, 5, 10, 20… that is not under `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.max(1.0).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= rough).unwrap_or(10.0 * power)
}
