//! What each kind of order is made of, beside its options. An orders file may give a verb these parts and no others.

/// A part of an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// The piece that does it.
    Actor,
    /// A piece that stands where the actor would, but has it done to it: `remove Rex`.
    Subject,
    /// A piece as the target.
    Piece,
    /// A spot as the target.
    Spot,
    /// Terrain as the target.
    Terrain,
    /// The item that is used.
    Item,
    /// Where something ends up.
    Destination,
    /// The spots on the way there.
    Waypoints,
    /// The heading that it ends with.
    Facing,
    /// Who dies, marked with no dice.
    Killing,
}

use Part::{Actor, Destination, Facing, Item, Killing, Piece, Spot, Subject, Terrain, Waypoints};

/// An order to the sides or the table.
pub(crate) const NONE: &[Part] = &[];
/// What a piece does by itself.
pub(crate) const ALONE: &[Part] = &[Actor];
/// What one piece does to another.
pub(crate) const AT_PIECE: &[Part] = &[Actor, Piece];
/// What is done to a piece, perhaps by another.
pub(crate) const TO_PIECE: &[Part] = &[Subject, Actor, Piece];
/// An attack with a weapon.
pub(crate) const ATTACK: &[Part] = &[Actor, Piece, Spot, Terrain, Item, Killing];
/// A move by the rules.
pub(crate) const MOVE: &[Part] = &[Actor, Destination, Waypoints, Facing];
/// Putting a piece at a spot, or where another is.
pub(crate) const PLACING: &[Part] = &[Actor, Piece, Destination, Facing];
/// A stroke across terrain, or a whole feature.
pub(crate) const STROKE: &[Part] = &[Piece, Spot, Terrain, Destination, Waypoints];
