//! What dragging on the table means.

use battle::overlay::{Colour, Overlay};
use rules::{Guide, Piece, PieceId, Role, Target};
use tabletop::{Inches, Point};

use crate::mode::abreast;
use crate::moving::{self, Landing};
use crate::tools::ruler::Ruler;
use crate::tools::terrain;
use crate::{Mode, PlayState, Pointer, Tool};

/// A step that is shorter has no arrow.
const SHORTEST_ARROW: Inches = Inches(0.3);

/// A drag in progress.
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Drag {
    /// Pieces, of which the first was grabbed at this spot. It can still move so far.
    Pieces { pieces: Vec<PieceId>, grip: Point, move_left: Option<Inches> },
    /// The shot of this order in a volley, on its way to another target.
    Shot(usize),
    /// A box that selects what is in it. Only the screen knows what that is.
    Box,
    /// The ruler's tape, from where it began.
    Tape(Pointer),
    /// The terrain tool's stroke, from where it began.
    Stroke(Point),
}

impl Drag {
    /// What a drag that begins at `from` takes hold of.
    pub fn start(play: &PlayState, from: Pointer) -> Option<Self> {
        match (&play.mode, play.tool, from.piece) {
            _ if play.battle.pending().is_some() => None,
            (Mode::Proposing(proposal), _, Some(piece)) => {
                let by = proposal.orders.iter().position(|order| order.actor == Some(piece));
                let shot = by.or(proposal.orders.iter().rposition(|order| order.target_piece() == Some(piece)))?;
                proposal.orders[shot].target.map(|_| Self::Shot(shot))
            }
            (Mode::Proposing(_) | Mode::Placing(_), ..) => None,
            (_, Some(Tool::Ruler), _) => Some(Self::Tape(from)),
            (_, Some(Tool::Terrain), _) => from.ground.map(Self::Stroke),
            (mode, _, Some(piece)) => {
                let mut pieces = vec![piece];
                if mode.pieces().contains(&piece) {
                    pieces.extend(mode.pieces().iter().filter(|&&mate| mate != piece));
                }
                let move_left = play.battle.referee().piece_info(play.game(), piece).move_left;
                Some(Self::Pieces { pieces, grip: from.ground?, move_left })
            }
            (_, _, None) => Some(Self::Box),
        }
    }

    /// Shows what letting go at `to` would do.
    pub fn draw(&self, overlay: &mut Overlay, play: &PlayState, to: &Pointer, swapped: bool) {
        match self {
            Self::Pieces { pieces, grip, move_left } => {
                if let Some(spot) = destination(play, pieces, *grip, to) {
                    draw_carried(overlay, play, pieces, spot, Landing::of(play, pieces, to, swapped), *move_left);
                }
            }
            Self::Shot(shot) => {
                let from = play.info.cards.get(*shot).and_then(|card| Some(card.preview.as_ref()?.line.0));
                if let (Some(from), Some(spot)) = (from, to.spot) {
                    overlay.trail(&[from, spot], "", Colour::WHITE);
                }
            }
            Self::Box => {}
            Self::Tape(from) => Ruler::between(from, to).draw(overlay, play, to),
            Self::Stroke(from) => {
                if let Some(to) = to.ground {
                    play.tools.brush.draw_stroke(overlay, play, *from, to);
                }
            }
        }
    }
}

pub(crate) fn finish(play: &mut PlayState, from: Pointer, to: &Pointer, swapped: bool) {
    match Drag::start(play, from) {
        Some(Drag::Pieces { pieces, grip, .. }) => {
            if let Some(spot) = destination(play, &pieces, grip, to) {
                Landing::of(play, &pieces, to, swapped).carry_out(play, &pieces, spot);
            }
        }
        Some(Drag::Shot(shot)) => {
            if let (Mode::Proposing(proposal), Some(piece)) = (&mut play.mode, to.piece)
                && proposal.orders[shot].actor != Some(piece)
            {
                proposal.orders[shot].target = Some(Target::Piece(piece));
            }
        }
        Some(Drag::Tape(from)) => play.tools.ruler = Ruler::between(&from, to),
        Some(Drag::Stroke(from)) => {
            if let Some(to) = to.ground {
                terrain::stroke(play, from, to);
            }
        }
        Some(Drag::Box) | None => {}
    }
}

/// Where the grabbed piece would stand. It keeps its place under the pointer, and climbs whatever that is over.
fn destination(play: &PlayState, pieces: &[PieceId], grip: Point, pointer: &Pointer) -> Option<Point> {
    let (from, spot) = (play.game().piece(*pieces.first()?)?.at()?, pointer.spot?);
    Some(if spot.z > Inches::ZERO { spot } else { abreast(from, grip, spot).at_height(Inches::ZERO) })
}

fn draw_carried(
    overlay: &mut Overlay,
    play: &PlayState,
    pieces: &[PieceId],
    spot: Point,
    landing: Landing,
    move_left: Option<Inches>,
) {
    for (index, (id, to)) in moving::carried(play.game(), pieces, spot).into_iter().enumerate() {
        let Some(piece) = play.game().piece(id) else { continue };
        let is_captioned = index == 0 && landing != Landing::Move;
        let caption = if is_captioned { moving::caption(play, landing, pieces) } else { String::new() };
        overlay.ghost(piece, to.pose, Colour::of(piece.side), &caption);
        if index == 0 && landing == Landing::Move {
            draw_step(overlay, play, id, to.pose.at, move_left);
        }
    }
}

/// A piece's move ring, and an arrow to `to` that reads `4.6 in of 5.0 in`. Too far is amber and nothing more; any
/// other objection is spelt out.
pub(crate) fn draw_step(overlay: &mut Overlay, play: &PlayState, piece: PieceId, to: Point, move_left: Option<Inches>) {
    let Some(from) = play.game().piece(piece).and_then(Piece::at) else { return };
    if let Some(left) = move_left {
        overlay.guides(&[Guide::ring(Role::Move, from, left, "")]);
    }
    let length = from.plan_distance(to);
    if length <= SHORTEST_ARROW {
        return;
    }
    let orders = moving::orders(play.game(), &[piece], to);
    let objection = orders.iter().flat_map(|order| play.battle.referee().objections(play.game(), order)).next();
    let is_only_too_far = move_left.is_some_and(|left| left > Inches::ZERO && length > left);
    let text = match (&objection, move_left) {
        (Some(objection), _) if !is_only_too_far => format!("{}: {}", play.length(length), play.say(&objection.reason)),
        (_, Some(left)) => format!("{} of {}", play.length(length), play.length(left)),
        (_, None) => play.length(length),
    };
    overlay.trail(&[from, to], &text, if objection.is_some() { Colour::AMBER } else { Colour::MOVE });
}
