//! What the Tome remembers about pieces and about the game.

use serde::{Deserialize, Serialize};
use tabletop::{Inches, Point};

use super::deployment::Initiative;
use super::kerpow::{Row, Trouble};
use super::time_bomb::Fuse;
use crate::model::{Item, Lifetime, Mark, NewSlot, PieceId, SideId, declare_marks};

declare_marks! {
    pub(super) MARKS;

    /// How much of its allowance its path has used.
    MOVED: Inches = Mark::new("moved").lasting(Lifetime::OwnersTurn);
    /// What actions and obstacles have cost it.
    EFFORT: Inches = Mark::new("effort").lasting(Lifetime::OwnersTurn);
    GOING: Going = Mark::new("going").lasting(Lifetime::OwnersTurn);
    /// The path of a vehicle's centre.
    TRAIL: Vec<Point> = Mark::new("trail").lasting(Lifetime::OwnersTurn);
    ATTACKED: bool = Mark::new("attacked").lasting(Lifetime::OwnersTurn);
    /// The slots of the mounted weapons that have fired.
    FIRED: Vec<usize> = Mark::new("fired").lasting(Lifetime::OwnersTurn).renumbered_by(renumber);
    /// A long action has taken its turn.
    BUSY: bool = Mark::new("busy").lasting(Lifetime::OwnersTurn);
    /// Why a vehicle may move no further.
    HALTED: Option<Halted> = Mark::new("halted").lasting(Lifetime::OwnersTurn);
    /// The strip along which a flyer is taking off or landing.
    STRIP: Option<Inches> = Mark::new("strip").lasting(Lifetime::OwnersTurn);
    FEATS_TRIED: u32 = Mark::new("feats-tried").lasting(Lifetime::OwnersTurn);
    /// The second shots that feats have won it and that it has not yet taken.
    EXTRA_SHOTS: u32 = Mark::new("extra-shots").lasting(Lifetime::OwnersTurn);
    SECOND_MOVE: bool = Mark::new("second-move").lasting(Lifetime::OwnersTurn);
    /// Who has struck at it in this turn, whoever's it is (T-7.5).
    ASSAILANTS: Vec<PieceId> = Mark::new("assailants").lasting(Lifetime::Turn);
    /// The armor roll that it keeps for this turn, and the damage so far (T-2.2).
    BATTERED: Option<(i32, i32)> = Mark::new("battered").lasting(Lifetime::Turn);
    /// How many of its computer banks are destroyed.
    BANKS_LOST: usize = Mark::new("banks-lost");
    /// The side that holds each bank that its owner does not.
    BANKS_TAKEN: Vec<SideId> = Mark::new("banks-taken");
    /// How many chunks it has lost.
    BREACHES: u32 = Mark::new("breaches");
    /// Who took a vehicle's seat last; none while it is the first who got aboard.
    DRIVER: Option<PieceId> = Mark::new("driver");
    /// On the game: what the roll for initiative settled.
    INITIATIVE: Option<Initiative> = Mark::new("initiative");
    /// Whether it is on the ground; none while it is as it started.
    LANDED: Option<bool> = Mark::new("landed");
    /// The round in which it must land or crash.
    EMERGENCY: Option<u32> = Mark::new("emergency");
    /// A load that is dragged or towed rather than carried.
    DRAGGED: bool = Mark::new("dragged");
    /// The results that a vehicle or its driver is under.
    TROUBLES: Vec<Trouble> = Mark::new("troubles");
    /// Whom it must destroy.
    VENDETTA: Option<PieceId> = Mark::new("vendetta");
    /// The weapons that it has lost, each with the row that took it.
    LOST_WEAPONS: Vec<(Row, Item)> = Mark::new("lost-weapons");
    /// The troopers that it is locked with.
    LOCKED: Vec<PieceId> = Mark::new("locked");
    /// While it is commanded, the side that it goes back to afterwards, if it has one.
    OWN_SIDE: Vec<Option<SideId>> = Mark::new("own-side");
    /// The round of its squad's first turn with no CB.
    RADIO_LOST: Option<u32> = Mark::new("radio-lost");
    /// The sides that rolled for initiative, in the order of their turns.
    TURN_ORDER: Vec<SideId> = Mark::new("turn-order");
    /// The last round of a zombie.
    ROTS: Option<u32> = Mark::new("rots");
    /// A time bomb that has been set.
    FUSE: Option<Fuse> = Mark::new("fuse");
}

fn renumber(slots: &mut Vec<usize>, new_slot: NewSlot<'_>) {
    *slots = slots.iter().copied().filter_map(new_slot).collect();
}

/// The ground that a move has crossed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Going {
    /// 1 uphill, -1 downhill.
    pub(super) slope: i8,
    pub(super) water: bool,
    /// A vehicle has crossed a low obstacle.
    pub(super) rough: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Halted {
    Unloaded,
    Crashed,
    UnderRepair,
}
