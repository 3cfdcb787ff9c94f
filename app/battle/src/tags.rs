//! Which tag stands for which piece, and which pieces are held in place by hand.

use std::collections::{BTreeMap, BTreeSet};

use calibration::{Table, TagRole};
use rules::{Game, Ground, Kind, Mount, Piece, PieceId, Placement};
use serde::{Deserialize, Serialize};
use tabletop::{Inches, MINIFIG_HEIGHT, Millimetres, Offset, Pose, Sighting, TagId};

/// From a figure's tag to its feet, on the printed bases.
const TAG_TO_FEET: Inches = Inches(1.1);
/// A tag on a base lies a plate and a tile above the ground.
const BASE_THICKNESS: Inches = Inches(0.26);
/// A tag on a head lies on a tile.
const TILE_THICKNESS: Inches = Inches(0.1);
/// A piece no higher than this over the ground stands on it; baseplates are this thin.
const GROUNDED: Inches = Inches(0.3);
/// Any vehicle's roof may be five bricks above its box. More would hide a low hill under it, and less would lift a
/// tall truck off the table.
const TALL_CAB: Inches = Inches(1.9);
/// A tag may be two bricks above a roof whose height the players gave.
const TAG_ON_ROOF: Inches = Inches(0.8);

/// The step from the tag's centre to the piece's feet or underside.
fn tag_offset(mount: Mount, piece: &Piece) -> Offset {
    let beside =
        |ahead: f64, left: f64| Offset { ahead: TAG_TO_FEET * ahead, left: TAG_TO_FEET * left, up: -BASE_THICKNESS };
    match mount {
        Mount::Behind => beside(1.0, 0.0),
        Mount::Before => beside(-1.0, 0.0),
        Mount::Left => beside(0.0, -1.0),
        Mount::Right => beside(0.0, 1.0),
        Mount::OnTop => Offset {
            up: -piece.footprint.map_or(MINIFIG_HEIGHT + TILE_THICKNESS, |hull| hull.height),
            ..Offset::default()
        },
    }
}

/// A piece's tie to a tag. Several pieces may share one tag, each at its own offset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The piece.
    pub piece: PieceId,
    /// The tag.
    pub tag: TagId,
    /// From the tag's centre to the piece's feet or underside. It turns with the tag.
    pub offset: Offset,
    /// The height that a player chose for the piece, overruling the measured one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Inches>,
}

impl Binding {
    /// Ties `piece` to a tag that sits at `mount`.
    pub fn new(piece: &Piece, tag: TagId, mount: Mount) -> Self {
        Self { piece: piece.id, tag, offset: tag_offset(mount, piece), level: None }
    }

    /// The same for a tag with a black square of this `side`. A larger one lies further from the figure.
    pub fn sized(self, side: Millimetres) -> Self {
        let further = Inches::from(side - TagRole::Figure.standard_size()) * (Table::TAG_PAPER / 2.0);
        let scale = (TAG_TO_FEET + further).0 / TAG_TO_FEET.0;
        Self {
            offset: Offset { ahead: self.offset.ahead * scale, left: self.offset.left * scale, ..self.offset },
            ..self
        }
    }

    /// The same for a tag that lies on the ground itself, on a base of paper.
    pub fn on_paper(self) -> Self {
        if self.is_base() { Self { offset: Offset { up: Inches::ZERO, ..self.offset }, ..self } } else { self }
    }

    /// Where the piece is when its tag is sighted so.
    pub(crate) fn placement(&self, game: &Game, sighting: &Sighting) -> Placement {
        let at = sighting.pose.point(self.offset);
        let solid = game.terrain().values().filter(|terrain| matches!(terrain.ground, Ground::Hill | Ground::Building));
        let underfoot = solid.filter(|terrain| terrain.height <= sighting.pose.at.z && terrain.outline.contains(at));
        let ground = underfoot.fold(Inches::ZERO, |top, terrain| top.max(terrain.height));
        let roof = game.piece(self.piece).and_then(unstated_roof);
        let is_grounded = at.z - ground <= roof.map_or(GROUNDED, |roof| roof + sighting.error - sighting.bias);
        let z = self.level.unwrap_or(if is_grounded { ground } else { at.z });
        Placement { pose: Pose { at: at.at_height(z), heading: sighting.pose.heading }, error: sighting.error }
    }

    /// Whether the tag lies beside the figure, on a base that keeps others at arm's length.
    pub(crate) fn is_base(&self) -> bool {
        self.offset.ahead != Inches::ZERO || self.offset.left != Inches::ZERO
    }
}

/// How far above its hull's box a vehicle's or a building's real roof may be, since few players measure it. A vehicle
/// is seldom taller than it is wide, or a building than it is long.
fn unstated_roof(piece: &Piece) -> Option<Inches> {
    let hull = piece.footprint?;
    let tallest = match piece.kind {
        Kind::Vehicle => hull.width.min(hull.length),
        Kind::Building => hull.width.max(hull.length),
        _ => return None,
    };
    let is_measured = piece.design.stats.contains_key("height");
    Some(if is_measured { TAG_ON_ROOF } else { TALL_CAB.max(tallest - hull.height) })
}

/// A change to tags or pins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tagging {
    /// A piece got a tag, or another one.
    Bound(Binding),
    /// A tag was printed for a piece, which it will be bound to once it is put on.
    Reserved(Binding),
    /// A piece lost its tag.
    Unbound(PieceId),
    /// A player put a piece in place by hand.
    Pinned(PieceId),
    /// A piece follows its tag again.
    Unpinned(PieceId),
}

/// The fold of every [`Tagging`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    bindings: BTreeMap<PieceId, Binding>,
    reservations: BTreeMap<PieceId, Binding>,
    pins: BTreeSet<PieceId>,
}

impl Tags {
    /// Folds in one change.
    pub fn apply(&mut self, change: &Tagging) {
        match *change {
            Tagging::Bound(binding) => {
                self.bindings.insert(binding.piece, binding);
                self.reservations.retain(|&piece, reserved| piece != binding.piece && reserved.tag != binding.tag);
            }
            Tagging::Reserved(binding) => {
                self.reservations.insert(binding.piece, binding);
            }
            Tagging::Unbound(piece) => {
                self.bindings.remove(&piece);
            }
            Tagging::Pinned(piece) => {
                self.pins.insert(piece);
            }
            Tagging::Unpinned(piece) => {
                self.pins.remove(&piece);
            }
        }
    }

    /// Every tie, in order of piece.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.values()
    }

    pub(crate) fn reservations(&self) -> impl Iterator<Item = &Binding> {
        self.reservations.values()
    }

    /// A piece's tie.
    pub fn binding(&self, piece: PieceId) -> Option<&Binding> {
        self.bindings.get(&piece)
    }

    pub(crate) fn is_pinned(&self, piece: PieceId) -> bool {
        self.pins.contains(&piece)
    }
}
