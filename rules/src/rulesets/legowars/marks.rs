//! What LEGOWARS remembers about pieces and about the game.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tabletop::{Degrees, Inches, Outline, Point};

use crate::kit::Resolver;
use crate::model::{Lifetime, Mark, NewSlot, PieceId, SideId, declare_marks};

declare_marks! {
    pub(super) MARKS;

    /// Hit or structure points lost.
    LOST: i32 = Mark::new("lost");
    /// What a piece has done and suffered in this turn.
    TURN_RECORD: TurnRecord = Mark::new("deeds").lasting(Lifetime::Turn).renumbered_by(TurnRecord::renumber);
    /// Whether its unit has had its go in this phase.
    DONE: bool = Mark::new("done").lasting(Lifetime::Phase);
    MOVED_LAST_TURN: bool = Mark::new("moved-last-turn");
    /// Whether an android serves as CommOp; none until its owner says.
    SERVES: Option<bool> = Mark::new("serves");
    NO_STEERING: bool = Mark::new("no-steering");
    NO_POWER: bool = Mark::new("no-power");
    /// Where a trooper's thrown weapons lie.
    THROWN: Vec<Point> = Mark::new("thrown");
    /// Whether what follows from a piece's destruction has been dealt with.
    BROKEN_UP: bool = Mark::new("broken-up");
    SALVAGED: bool = Mark::new("salvaged");
    /// On the game: the side that goes first in this turn.
    LEADER: Option<SideId> = Mark::new("leader");
    /// On the game: the go in progress.
    GO: Go = Mark::new("go").lasting(Lifetime::Phase);
    /// The sides that are finished for this phase.
    PASSED: BTreeSet<SideId> = Mark::new("passed").lasting(Lifetime::Phase);
    /// The ground behind each side's deployment line, by the side's number.
    ZONES: BTreeMap<String, Outline> = Mark::new("zones");
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TurnRecord {
    pub(super) moved: Inches,
    /// The way that a flyer has come, for its bombs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) track: Vec<Point>,
    /// The heading that it set out on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) heading: Option<Degrees>,
    /// The weapons that it has used, by their slots.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) fired: Vec<usize>,
    /// The penalty of missiles and bombs that are gone, which slows it until the next turn.
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) ballast: i32,
    /// The damage that it has taken.
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) taken: i32,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) did: BTreeSet<TurnFlag>,
}

impl TurnRecord {
    pub(super) fn has_fired(&self) -> bool {
        !self.fired.is_empty() || self.did.contains(&TurnFlag::PartedWithFiredWeapon)
    }

    /// Whether a trooper has used this turn's attack, or given it up for a gun or a repair.
    pub(super) fn has_spent_attack(&self) -> bool {
        self.has_fired() || self.did.contains(&TurnFlag::WorkedAGun) || self.did.contains(&TurnFlag::Tinkered)
    }

    fn renumber(&mut self, new_slot: NewSlot<'_>) {
        if self.fired.iter().any(|&slot| new_slot(slot).is_none()) {
            self.did.insert(TurnFlag::PartedWithFiredWeapon);
        }
        self.fired = self.fired.iter().copied().filter_map(new_slot).collect();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum TurnFlag {
    Boarded,
    Left,
    Collided,
    /// Was turned by hand, having no controls.
    Turned,
    WorkedAGun,
    Tinkered,
    WasBuilt,
    /// Used a weapon that it no longer has.
    PartedWithFiredWeapon,
}

/// The go in progress.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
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

/// Notes something that a piece has done in this turn.
pub(super) fn flag(resolver: &mut Resolver<'_>, piece: PieceId, flag: TurnFlag) {
    resolver.amend(piece, &TURN_RECORD, |record| record.did.extend([flag]));
}
