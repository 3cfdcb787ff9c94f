//! Rolls that are thrown together, and how their faces are shared out.

use serde::{Deserialize, Serialize};
use tabletop::Point;

use crate::model::{Roll, SeededDice};

/// How a die's face came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DieSource {
    /// The table's camera read it.
    Camera,
    /// It was read from a photograph.
    Photograph,
    /// A player typed or clicked it, or corrected a reading.
    Player,
    /// The program rolled it.
    Program,
}

/// One die of a throw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThrownDie {
    /// What it shows.
    pub face: u16,
    /// How that came in.
    pub source: DieSource,
    /// Where its top lay, if the camera saw it on the table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    /// Whether the face has an emblem in place of pips.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub emblem: bool,
}

impl ThrownDie {
    /// One that no camera saw.
    pub fn new(face: u16, source: DieSource) -> Self {
        Self { face, source, at: None, emblem: false }
    }
}

/// Rolls with one purpose, the same dice and the same target number. It makes no difference which die is whose.
#[derive(Clone, Debug, PartialEq)]
pub struct Handful {
    /// In the order that they were asked for.
    pub rolls: Vec<Roll>,
    /// The sides of each of their dice, kind by kind, and its place among those of all the rolls.
    dice: Vec<(i32, usize)>,
}

impl Handful {
    /// The handfuls that `rolls` make, in the order of the first of each.
    pub fn all(rolls: &[Roll]) -> Vec<Self> {
        let (mut handfuls, mut places): (Vec<Self>, _) = (Vec::new(), 0..);
        for roll in rolls {
            let dice: Vec<(i32, usize)> = roll.dice.each().zip(&mut places).collect();
            match handfuls.iter_mut().find(|handful| handful.rolls[0].is_thrown_like(roll)) {
                Some(handful) => {
                    handful.rolls.push(roll.clone());
                    handful.dice.extend(dice);
                    handful.dice.sort_by_key(|&(sides, _)| roll.dice.each().position(|kind| kind == sides));
                }
                None => handfuls.push(Self { rolls: vec![roll.clone()], dice }),
            }
        }
        handfuls
    }

    /// The sides of each die of `rolls`, handful by handful. A penalty die's are negative.
    pub fn sides(rolls: &[Roll]) -> Vec<i32> {
        Self::all(rolls).into_iter().flat_map(|handful| handful.dice).map(|(sides, _)| sides).collect()
    }

    /// Takes faces in the order of [`sides`](Self::sides), and gives them in the order of the `rolls`.
    ///
    /// Those of one kind in a handful of several rolls are sorted, and then shuffled by the `cup`. So the order in which
    /// they are given counts for nothing, and each roll has just the odds that it would have alone.
    pub fn deal(rolls: &[Roll], faces: &[u16], cup: &mut SeededDice) -> Vec<u16> {
        let (mut dealt, mut faces) = (vec![0; rolls.iter().map(|roll| roll.dice.count()).sum()], faces.iter().copied());
        for handful in Self::all(rolls) {
            for kind in handful.dice.chunk_by(|a, b| a.0 == b.0) {
                let mut own: Vec<u16> = faces.by_ref().take(kind.len()).collect();
                if handful.rolls.len() > 1 {
                    own.sort_unstable();
                    cup.shuffle(&mut own);
                }
                kind.iter().zip(own).for_each(|(&(_, place), face)| dealt[place] = face);
            }
        }
        dealt
    }
}
