//! The seams at which the Tome and Military Professionals differ.

use super::attack::Attack;
use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::inspect::Roster;
use super::profile::Profile;
use crate::kit::{Objections, Pausable};
use crate::model::{Field, Order, Piece, PieceId, PieceInfo, SideId, Status};

/// What one edition adds to the shared core. Every default adds nothing.
pub(super) trait Edition: Sync {
    /// Its own stats, laid over the Tome's.
    fn catalogue(&self) -> &'static str {
        ""
    }

    fn switches(&self) -> Vec<Field> {
        Vec::new()
    }

    /// Its own kinds of order.
    fn orders(&self) -> &'static [&'static [OrderKind]];

    /// Further stats that can be typed for a unit.
    fn fields(&self, _: Profile<'_>) -> Vec<Field> {
        Vec::new()
    }

    /// What a unit costs before its gear, given the `listed` price.
    fn price(&self, _: Profile<'_>, listed: f64) -> f64 {
        listed
    }

    /// How an army must be organised.
    fn inspect(&self, roster: Roster<'_>, found: &mut Objections);

    /// Whether squads deploy together (T-2.6).
    fn has_squads(&self, _: ReadContext<'_>) -> bool {
        true
    }

    /// Its own objections to any order for a piece. Those that depend on an attack's target go in `check_attack`.
    fn check(&self, _: OrderContext<'_>, _: &mut Objections) {}

    /// Its own objections to ending the turn.
    fn duties(&self, _: ReadContext<'_>, _: &mut Objections) {}

    /// Whether a trooper knows what goes on round him.
    fn is_conscious(&self, _: &Piece) -> bool {
        true
    }

    /// Changes an attack as planned: its modifiers, its damage, its reach.
    fn adjust(&self, _: &mut Attack<'_>) {}

    fn check_attack(&self, _: &Attack<'_>, _: &mut Objections) {}

    /// Its own fields on an order's card.
    fn questions(&self, _: OrderContext<'_>) -> Vec<Field> {
        Vec::new()
    }

    /// Whether a piece strikes back, and at those who break off from it.
    fn fights_back(&self, _: ReadContext<'_>, _: &Piece, _: &Order) -> bool {
        true
    }

    /// The share of its move that a piece has this turn.
    fn pace(&self, _: ReadContext<'_>, _: &Piece) -> f64 {
        1.0
    }

    /// Whether it ignores terrain and falls, and jumps clear of wrecks.
    fn is_acrobat(&self, _: Profile<'_>) -> bool {
        false
    }

    /// Whether civilians obey it with no device.
    fn leads_civilians(&self, _: Profile<'_>) -> bool {
        false
    }

    fn begin_turn(&self, play: &mut WriteContext<'_, '_>, side: SideId) -> Pausable;

    /// Follows up a piece's move.
    fn after_move(&self, play: &mut WriteContext<'_, '_>, piece: PieceId) -> Pausable;

    /// Follows up any order, such as one that killed somebody.
    fn settle(&self, _: &mut WriteContext<'_, '_>) -> Pausable {
        Ok(())
    }

    fn describe(&self, view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo);

    fn remind(&self, view: ReadContext<'_>, status: &mut Status);
}
