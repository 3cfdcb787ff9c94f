//! What LEGOWARS remembers about pieces and about the game.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tabletop::{Degrees, Inches, Outline, Point};

use crate::kit::Resolver;
use crate::model::{Mark, PieceId, SideId};

/// Hit or structure points lost.
pub(super) const LOST: Mark<i32> = Mark::new("lost");
/// What a piece has done and suffered in this turn.
pub(super) const DEEDS: Mark<Deeds> = Mark::new("deeds");
/// Whether its unit has had its go in this phase.
pub(super) const DONE: Mark<bool> = Mark::new("done");
pub(super) const MOVED_LAST_TURN: Mark<bool> = Mark::new("moved-last-turn");
/// Whether an android serves as CommOp; none until its owner says.
pub(super) const SERVES: Mark<Option<bool>> = Mark::new("serves");
pub(super) const NO_STEERING: Mark<bool> = Mark::new("no-steering");
pub(super) const NO_POWER: Mark<bool> = Mark::new("no-power");
/// Where a trooper's thrown weapons lie.
pub(super) const THROWN: Mark<Vec<Point>> = Mark::new("thrown");
/// Whether what follows from a piece's destruction has been dealt with.
pub(super) const BROKEN_UP: Mark<bool> = Mark::new("broken-up");
pub(super) const SALVAGED: Mark<bool> = Mark::new("salvaged");

pub(super) const LEADER: Mark<Option<SideId>> = Mark::new("leader");
pub(super) const GO: Mark<Go> = Mark::new("go");
/// The sides that are finished for this phase.
pub(super) const PASSED: Mark<BTreeSet<SideId>> = Mark::new("passed");
/// The ground behind each side's deployment line, by the side's number.
pub(super) const ZONES: Mark<BTreeMap<String, Outline>> = Mark::new("zones");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Deeds {
    pub(super) moved: Inches,
    /// The way that a flyer has come, for its bombs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) track: Vec<Point>,
    /// The heading that it set out on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) heading: Option<Degrees>,
    /// The weapons that it has used, by their places among its items.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) fired: Vec<usize>,
    /// The penalty of missiles and bombs that are gone, which slows it until the next turn.
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) ballast: i32,
    /// The damage that it has taken.
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) taken: i32,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) did: BTreeSet<Deed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Deed {
    Boarded,
    Left,
    Collided,
    /// Was turned by hand, having no controls.
    Turned,
    WorkedAGun,
    Tinkered,
    WasBuilt,
}

/// The go in progress.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Go {
    /// The unit that is taking it.
    pub(super) unit: Option<Unit>,
    /// The unit that it has attacked.
    pub(super) focus: Option<Unit>,
    /// The side whose go would follow.
    pub(super) next: Option<SideId>,
}

/// The thing that takes a go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Unit {
    Squad(Option<SideId>, String),
    Lone(PieceId),
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

impl Resolver<'_> {
    pub(super) fn record(&mut self, piece: PieceId, change: impl FnOnce(&mut Deeds)) {
        let mut deeds = self.game.piece(piece).map(|piece| piece.marks.get(&DEEDS)).unwrap_or_default();
        change(&mut deeds);
        self.mark(piece, &DEEDS, deeds);
    }

    pub(super) fn record_deed(&mut self, piece: PieceId, deed: Deed) {
        self.record(piece, |deeds| _ = deeds.did.insert(deed));
    }
}
