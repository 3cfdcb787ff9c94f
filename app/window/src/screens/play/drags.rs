//! What dragging on the table means.

use battle::overlay::{Colour, Overlay};
use egui::{Pos2, Rect};
use rules::{Guide, Piece, PieceId, Role, Target};
use tabletop::{Inches, Point};

use super::desk::Desk;
use super::mode::{Mode, abreast};
use super::moving::{self, Landing};
use super::pointer::{Handles, Pointer};
use super::tools::{Kit, Tool};

/// A step that is shorter has no arrow.
const SHORTEST_ARROW: Inches = Inches(0.3);

/// A drag in progress.
pub(super) enum Drag {
    /// Pieces, of which the first was grabbed at this spot. It can still move so far.
    Pieces { pieces: Vec<PieceId>, grip: Point, move_left: Option<Inches> },
    /// The shot of this order in a volley, on its way to another target.
    Shot(usize),
    /// A box that selects, from this corner.
    Box(Pos2),
    /// A tool's stroke, from where it began.
    Stroke(Tool, Pointer),
}

/// Where a drag has got to.
pub(super) struct Reached {
    pub(super) position: Pos2,
    pub(super) pointer: Pointer,
    pub(super) shift: bool,
}

impl Drag {
    pub(super) fn start(desk: &Desk<'_>, origin: Pos2, from: Pointer) -> Option<Self> {
        if desk.battle.pending().is_some() {
            return None;
        }
        match (desk.mode, desk.tool, from.piece) {
            (Mode::Proposing(proposal), _, Some(piece)) => {
                let by = proposal.orders.iter().position(|order| order.actor == Some(piece));
                let shot = by.or(proposal.orders.iter().rposition(|order| order.target_piece() == Some(piece)))?;
                proposal.orders[shot].target.map(|_| Self::Shot(shot))
            }
            (Mode::Proposing(_) | Mode::Placing(_), ..) => None,
            (_, Some(tool @ (Tool::Ruler | Tool::Terrain)), _) => Some(Self::Stroke(tool, from)),
            (mode, _, Some(piece)) => {
                let mates = mode.pieces().iter().filter(|&&mate| mate != piece && mode.pieces().contains(&piece));
                let move_left = desk.battle.referee().sheet(desk.game, piece).move_left;
                Some(Self::Pieces {
                    pieces: std::iter::once(piece).chain(mates.copied()).collect(),
                    grip: from.ground?,
                    move_left,
                })
            }
            (_, _, None) => Some(Self::Box(origin)),
        }
    }

    pub(super) fn finish(self, desk: &Desk<'_>, handles: &Handles, to: &Reached, kit: &mut Kit) {
        match self {
            Self::Pieces { pieces, grip, .. } => {
                if let Some(spot) = destination(desk, &pieces, grip, &to.pointer) {
                    Landing::of(desk, &pieces, &to.pointer, to.shift).carry_out(desk, &pieces, spot);
                }
            }
            Self::Shot(shot) => {
                let (Mode::Proposing(mut proposal), Some(piece)) = (desk.mode.clone(), to.pointer.piece) else {
                    return;
                };
                if let Some(order) = proposal.orders.get_mut(shot).filter(|order| order.actor != Some(piece)) {
                    order.target = Some(Target::Piece(piece));
                    desk.enter(Mode::Proposing(proposal));
                }
            }
            Self::Box(corner) => desk.select(handles.within(Rect::from_two_pos(corner, to.position))),
            Self::Stroke(tool, from) => kit.stroke(tool, desk, &from, &to.pointer),
        }
    }

    /// Shows what letting go would do.
    pub(super) fn draw(&self, overlay: &mut Overlay, desk: &Desk<'_>, to: &Reached, kit: &Kit) {
        match self {
            Self::Pieces { pieces, grip, move_left } => {
                if let Some(spot) = destination(desk, pieces, *grip, &to.pointer) {
                    let landing = Landing::of(desk, pieces, &to.pointer, to.shift);
                    draw_carried(overlay, desk, pieces, spot, landing, *move_left);
                }
            }
            Self::Shot(shot) => {
                let from = desk.advice.cards.get(*shot).and_then(|card| Some(card.prospect.as_ref()?.line.0));
                if let (Some(from), Some(spot)) = (from, to.pointer.spot) {
                    overlay.trail(&[from, spot], "", Colour::WHITE);
                }
            }
            Self::Box(_) => {}
            Self::Stroke(tool, from) => kit.draw_stroke(*tool, overlay, desk, from, &to.pointer),
        }
    }
}

/// Where the grabbed piece would stand. It keeps its place under the pointer, and climbs whatever that is over.
fn destination(desk: &Desk<'_>, pieces: &[PieceId], grip: Point, pointer: &Pointer) -> Option<Point> {
    let (from, spot) = (desk.game.piece(*pieces.first()?)?.at()?, pointer.spot?);
    Some(if spot.z > Inches::ZERO { spot } else { abreast(from, grip, spot).at_height(Inches::ZERO) })
}

fn draw_carried(
    overlay: &mut Overlay,
    desk: &Desk<'_>,
    pieces: &[PieceId],
    spot: Point,
    landing: Landing,
    move_left: Option<Inches>,
) {
    for (index, (id, to)) in moving::carried(desk.game, pieces, spot).into_iter().enumerate() {
        let Some(piece) = desk.game.piece(id) else { continue };
        let is_captioned = index == 0 && landing != Landing::Move;
        let caption = if is_captioned { moving::caption(desk, landing, pieces) } else { String::new() };
        overlay.ghost(piece, to.pose, Colour::of(piece.side), &caption);
        if index == 0 && landing == Landing::Move {
            draw_step(overlay, desk, id, to.pose.at, move_left);
        }
    }
}

/// A piece's move ring, and an arrow to `to` that reads `4.6 in of 5.0 in`. Too far is amber and nothing more; any
/// other objection is spelt out.
pub(super) fn draw_step(overlay: &mut Overlay, desk: &Desk<'_>, piece: PieceId, to: Point, move_left: Option<Inches>) {
    let Some(from) = desk.game.piece(piece).and_then(Piece::at) else { return };
    if let Some(left) = move_left {
        overlay.guides(&[Guide::ring(Role::Move, from, left, "")]);
    }
    let length = from.plan_distance(to);
    if length <= SHORTEST_ARROW {
        return;
    }
    let orders = moving::orders(desk.game, &[piece], to);
    let objection = orders.iter().flat_map(|order| desk.battle.referee().objections(desk.game, order)).next();
    let is_only_too_far = move_left.is_some_and(|left| left > Inches::ZERO && length > left);
    let text = match (&objection, move_left) {
        (Some(objection), _) if !is_only_too_far => format!("{}: {}", desk.length(length), desk.say(&objection.reason)),
        (_, Some(left)) => format!("{} of {}", desk.length(length), desk.length(left)),
        (_, None) => desk.length(length),
    };
    overlay.trail(&[from, to], &text, if objection.is_some() { Colour::AMBER } else { Colour::MOVE });
}
