//! Odds that are asked for away from any table.

use tabletop::Inches;
use text::Key;

use crate::model::{Chance, Design, Dice, Objection, Odds};

/// A question about odds, asked away from any table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OddsRequest {
    /// The attacker, carrying the weapon as its first item; none for a bare blast.
    pub attacker: Option<Design>,
    /// The damage of a bare blast.
    pub blast: Option<Dice>,
    /// The target, with its gear.
    pub target: Design,
    /// From the attacker or the blast's centre to the target.
    pub distance: Inches,
    /// Whether the target has cover.
    pub cover: bool,
}

/// The answer to an [`OddsRequest`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quote {
    /// Why the attack is illegal; empty if it is legal.
    pub objections: Vec<Objection>,
    /// Its odds, which are nil if it is illegal.
    pub odds: Odds,
    /// Further chances by name, such as each Ker-Pow! result.
    pub details: Vec<(Key, Chance)>,
}
