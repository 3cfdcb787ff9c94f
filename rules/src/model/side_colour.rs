//! The colour that each side plays in.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::model::{Game, Side, SideId};

/// One of the colours that a side can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are the colours")]
pub enum SideColour {
    Red,
    Blue,
    Yellow,
    Green,
    Purple,
    Pink,
}

impl SideColour {
    /// In the order in which they are dealt.
    pub const ALL: [Self; Game::MOST_SIDES] =
        [Self::Red, Self::Blue, Self::Yellow, Self::Green, Self::Purple, Self::Pink];

    /// What players call it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The colour that goes with a side's number.
    pub fn usual(side: SideId) -> Self {
        Self::ALL[usize::from(side.0) % Self::ALL.len()]
    }
}

/// Whether a side lays claim to a colour.
type Claim = fn(SideId, &Side, SideColour) -> bool;

impl Game {
    /// A side's colour: the one that it picked, or is named after, or else that of its number. No two sides share one.
    pub fn colour_of(&self, wanted: SideId) -> SideColour {
        let claims: [Claim; 4] = [
            |_, side, colour| side.colour == Some(colour),
            |_, side, colour| side.name.eq_ignore_ascii_case(colour.name()),
            |id, _, colour| colour == SideColour::usual(id),
            |_, _, _| true,
        ];
        let mut owners: [Option<SideId>; Self::MOST_SIDES] = Default::default();
        for claims in claims {
            for (id, side) in self.sides() {
                let is_served = owners.contains(&Some(id));
                let mut free =
                    owners.iter_mut().zip(SideColour::ALL).filter(|(owner, _)| !is_served && owner.is_none());
                if let Some((owner, colour)) = free.find(|&(_, colour)| claims(id, side, colour)) {
                    if id == wanted {
                        return colour;
                    }
                    *owner = Some(id);
                }
            }
        }
        SideColour::usual(wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::SideColour::{Blue, Green, Red, Yellow};
    use super::*;
    use crate::model::Event;

    #[test]
    fn a_pick_comes_before_a_name_and_a_name_before_a_number() {
        let mut game = Game::default();
        let sides = [("Pirates", None), ("red", None), ("Green", None), ("Blue", Some(Green))];
        for (id, (name, colour)) in (0..).map(SideId).zip(sides) {
            game.apply(&Event::Side { id, side: Side { name: name.to_owned(), colour, ..Side::default() } });
        }
        assert_eq!([0, 1, 2, 3].map(|id| game.colour_of(SideId(id))), [Blue, Red, Yellow, Green]);
    }
}
