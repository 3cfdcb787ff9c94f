//! What a piece has done since its owner's latest turn began.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabletop::{Inches, Point};

use super::context::Play;
use crate::model::{Mark, PieceId, SideId};

/// How much of its allowance its path has used.
pub(super) const MOVED: Mark<Inches> = Mark::new("moved");
/// What actions and obstacles have cost it.
pub(super) const EFFORT: Mark<Inches> = Mark::new("effort");
pub(super) const GOING: Mark<Going> = Mark::new("going");
/// The path of a vehicle's centre.
pub(super) const TRAIL: Mark<Vec<Point>> = Mark::new("trail");
pub(super) const ATTACKED: Mark<bool> = Mark::new("attacked");
/// The places among its items of the mounted weapons that have fired.
pub(super) const FIRED: Mark<Vec<usize>> = Mark::new("fired");
/// A long action has taken its turn.
pub(super) const BUSY: Mark<bool> = Mark::new("busy");
/// Why a vehicle may move no further.
pub(super) const HALTED: Mark<Option<Halted>> = Mark::new("halted");
/// The strip along which a flyer is taking off or landing.
pub(super) const STRIP: Mark<Option<Inches>> = Mark::new("strip");
pub(super) const FEATS_TRIED: Mark<u32> = Mark::new("feats-tried");
/// The second shots that feats have won it and that it has not yet taken.
pub(super) const EXTRA_SHOTS: Mark<u32> = Mark::new("extra-shots");
pub(super) const SECOND_MOVE: Mark<bool> = Mark::new("second-move");

/// Who has struck at it in this turn, whoever's it is (T-7.5).
pub(super) const ASSAILANTS: Mark<Vec<PieceId>> = Mark::new("assailants");
/// The armor roll that it keeps for this turn, and the damage so far (T-2.2).
pub(super) const BATTERED: Mark<Option<(i32, i32)>> = Mark::new("battered");

const FOR_OWN_TURN: [&str; 12] = [
    MOVED.name,
    EFFORT.name,
    GOING.name,
    TRAIL.name,
    ATTACKED.name,
    FIRED.name,
    BUSY.name,
    HALTED.name,
    STRIP.name,
    FEATS_TRIED.name,
    EXTRA_SHOTS.name,
    SECOND_MOVE.name,
];
const FOR_ANY_TURN: [&str; 2] = [ASSAILANTS.name, BATTERED.name];

/// The ground that a move has crossed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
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

/// Wipes the slate as `side`'s turn begins.
pub(super) fn clear(play: &mut Play<'_, '_>, side: SideId) {
    for piece in play.game.clone().pieces().filter(|piece| !piece.marks.is_empty()) {
        let own = FOR_OWN_TURN.iter().filter(|_| piece.side.is_none_or(|owner| owner == side));
        for name in own.chain(&FOR_ANY_TURN) {
            play.mark(piece.id, &Mark::new(name), Value::Null);
        }
    }
}
