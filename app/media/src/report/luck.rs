//! Results against the exact odds that were logged with each attack.

use std::collections::BTreeSet;

use rules::{Condition, Event, Game, PieceId, SideId};
use text::percent;

use super::{Block, Line};
use crate::story::{Step, Story, side_name};

/// An attack that had a chance of killing.
#[derive(Clone, Copy)]
struct Attempt {
    attacker: PieceId,
    /// The attacker's side at the time.
    side: Option<SideId>,
    target: PieceId,
    round: u32,
    chance: f64,
    killed: bool,
}

/// A result that was marked by hand took no luck.
fn attempts(game: &Game, step: &Step) -> Vec<Attempt> {
    if step.events().iter().any(|event| matches!(event, Event::MarkedByHand)) {
        return Vec::new();
    }
    let (mut attempts, mut dead): (Vec<Attempt>, _) = (Vec::new(), BTreeSet::new());
    for event in step.events() {
        match *event {
            Event::Attack { attacker, target: Some(target), p_kill: Some(chance), .. } if !dead.contains(&target) => {
                attempts.push(Attempt {
                    attacker,
                    side: game.piece(attacker).and_then(|piece| piece.side),
                    target,
                    round: step.round,
                    chance: chance.clamp(0.0, 1.0),
                    killed: false,
                });
            }
            Event::Became { piece, condition: Condition::Dead, by } if dead.insert(piece) => {
                let on_it = |attempt: &Attempt| attempt.target == piece;
                let by_killer = attempts.iter().rposition(|attempt| on_it(attempt) && Some(attempt.attacker) == by);
                if let Some(fatal) = by_killer.or_else(|| attempts.iter().rposition(on_it)) {
                    attempts[fatal].killed = true;
                }
            }
            _ => {}
        }
    }
    attempts
}

/// The chance of each number of kills, from none to all.
fn distribution(chances: impl Iterator<Item = f64>) -> Vec<f64> {
    chances.fold(vec![1.0], |so_far, chance| {
        let of = |kills: Option<usize>| kills.and_then(|kills| so_far.get(kills)).copied().unwrap_or(0.0);
        (0..=so_far.len()).map(|kills| of(Some(kills)) * (1.0 - chance) + of(kills.checked_sub(1)) * chance).collect()
    })
}

fn verdict(chances: &[f64], kills: usize) -> String {
    let spread = distribution(chances.iter().copied());
    let (as_many, as_few) = (spread[kills..].iter().sum::<f64>(), spread[..=kills].iter().sum::<f64>());
    if as_many < 0.25 {
        format!("Lucky: {} of battles go as well", percent(as_many))
    } else if as_few < 0.25 {
        format!("Unlucky: {} of battles go as badly", percent(as_few))
    } else {
        "About par".to_owned()
    }
}

/// The faces of the six-sided dice that were rolled in a step, each with the side that rolled it.
fn sixes(game: &Game, step: &Step) -> Vec<(Option<SideId>, u16)> {
    let mut faces = Vec::new();
    for event in step.events() {
        if let Event::Rolled { roll, faces: rolled, .. } = event {
            let side = roll.piece.and_then(|piece| game.piece(piece)?.side);
            let dice = roll.dice.each_of(rolled).into_iter().zip(rolled);
            faces.extend(dice.filter(|(sides, _)| *sides == 6).map(|(_, &face)| (side, face)));
        }
    }
    faces
}

/// The mean of one side's faces, and how many there were.
fn mean(sixes: &[(Option<SideId>, u16)], side: SideId) -> String {
    let faces: Vec<u16> = sixes.iter().filter(|(roller, _)| *roller == Some(side)).map(|&(_, face)| face).collect();
    let sum: f64 = faces.iter().copied().map(f64::from).sum();
    if faces.is_empty() { "–".to_owned() } else { format!("{:.1} over {}", sum / faces.len() as f64, faces.len()) }
}

/// The report's part on luck; nothing if no attack had odds.
pub(super) fn blocks(story: &Story) -> Vec<Block> {
    let (game, mut then, mut all, mut faces) = (&story.game, story.state(0).game, Vec::new(), Vec::new());
    for step in &story.steps {
        all.extend(attempts(&then, step));
        faces.extend(sixes(&then, step));
        then.extend(step.events());
    }
    if all.is_empty() {
        return Vec::new();
    }
    let row = |(side, _)| {
        let own = || all.iter().filter(|attempt| attempt.side == Some(side));
        let (chances, kills): (Vec<f64>, _) =
            (own().map(|attempt| attempt.chance).collect(), own().filter(|attempt| attempt.killed).count());
        let expected = format!("{:.1}", chances.iter().sum::<f64>() + 0.0);
        let cells =
            [chances.len().to_string(), expected, kills.to_string(), mean(&faces, side), verdict(&chances, kills)];
        let name = Line::about(game, Some(side), side_name(game, Some(side)));
        (!chances.is_empty()).then(|| std::iter::once(name).chain(cells.map(Line::plain)).collect())
    };
    let told = |attempt: &Attempt, lead: &str, verb: &str| {
        let (attacker, target, chance) =
            (game.name(attempt.attacker), game.name(attempt.target), percent(attempt.chance));
        Line::about(
            game,
            attempt.side,
            format!("{lead}: {attacker} {verb} {target} in turn {}, with a chance of {chance}.", attempt.round),
        )
    };
    let by_chance = |a: &&Attempt, b: &&Attempt| a.chance.total_cmp(&b.chance);
    let luckiest =
        all.iter().filter(|attempt| attempt.killed).min_by(by_chance).map(|best| told(best, "Luckiest", "killed"));
    let worst = all.iter().filter(|attempt| !attempt.killed && attempt.chance > 0.0).max_by(by_chance);
    let head = vec!["Side", "Attacks", "Kills expected", "Kills", "Mean d6", "Luck"];
    let mut blocks = vec![
        Block::Section("Luck".to_owned()),
        Block::Paragraph(Line::plain("Each attack on a piece, against its exact chance of killing that piece.")),
        Block::Table { head, rows: game.sides().filter_map(row).collect() },
    ];
    let unluckiest = worst.map(|worst| told(worst, "Unluckiest", "failed to kill"));
    blocks.extend(luckiest.into_iter().chain(unluckiest).map(Block::Paragraph));
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn luck_is_the_exact_tail_of_the_logged_chances() {
        assert_eq!(distribution([0.5, 0.25].into_iter()), [0.375, 0.5, 0.125]);
        assert_eq!(verdict(&[0.5; 3], 3), "Lucky: 12% of battles go as well");
        assert_eq!(verdict(&[0.9, 0.9], 0), "Unlucky: 1% of battles go as badly");
        assert_eq!(verdict(&[0.5; 4], 2), "About par");
    }
}
