//! What Military Professionals remembers, beyond what the Tome does.

use super::command::Allegiance;
use super::medik::Patient;
use crate::model::{Mark, PieceId, declare_marks};

declare_marks! {
    pub(super) MARKS;

    /// Whom it answers to, where that has changed since the army was built.
    ALLEGIANCE: Option<Allegiance> = Mark::new("allegiance");
    /// The order that it keeps to when its squad is cut off.
    LAST_ORDER: String = Mark::new("last-order");
    /// Its squad was out of contact as its turn began.
    CUT_OFF: bool = Mark::new("cut-off");
    /// A dead kamikaze's bomb has gone off.
    EXPLODED: bool = Mark::new("exploded");
    /// How many spare parts a recovery vehicle or bay has given out.
    SPARES_USED: u32 = Mark::new("spares-used");
    /// A casualty's progress, on a side that has a medik.
    PATIENT: Option<Patient> = Mark::new("patient");
    /// The base whose sickbed it lies on.
    BED: Option<PieceId> = Mark::new("bed");
    /// The round of a pile's latest salvage roll, and whether its building time is still unused.
    SALVAGED: Option<(u32, bool)> = Mark::new("salvaged");
    /// Whom a scout tagged last, and in which round.
    TAG: Option<(PieceId, u32)> = Mark::new("tag");
    /// The scouts that have tagged it, so that a shot need not look at every piece.
    TAGGED_BY: Vec<PieceId> = Mark::new("tagged-by");
    /// It had no human near as its turn began.
    PANIC: bool = Mark::new("panic");
}
