//! What dragging on the table means.

use battle::overlay::{Colour, Livery, Overlay};
use rules::{Action, Event, Guide, Piece, PieceId, Target};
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
    /// Pieces, of which the first was grabbed at this spot, and the ground that it can reach.
    Pieces { pieces: Vec<PieceId>, grip: Point, reach: Option<Guide> },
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
                Some(Self::Pieces {
                    pieces,
                    grip: from.ground?,
                    reach: play.battle.referee().reach(play.game(), piece),
                })
            }
            (_, _, None) => Some(Self::Box),
        }
    }

    /// Shows what letting go at `to` would do.
    pub fn draw(&self, overlay: &mut Overlay, play: &PlayState, to: &Pointer, swapped: bool) {
        match self {
            Self::Pieces { pieces, grip, reach } => {
                if let Some(spot) = destination(play, pieces, *grip, to) {
                    draw_carried(overlay, play, pieces, spot, Landing::of(play, pieces, to, swapped), reach.as_ref());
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
    reach: Option<&Guide>,
) {
    for (index, (id, to)) in moving::carried(play.game(), pieces, spot).into_iter().enumerate() {
        let Some(piece) = play.game().piece(id) else { continue };
        let is_captioned = index == 0 && landing != Landing::Move;
        let caption = if is_captioned { moving::caption(play, landing, pieces) } else { String::new() };
        overlay.ghost(piece, to.pose, Livery::of(play.game(), piece.side).colour, &caption);
        if index == 0 && landing == Landing::Move {
            draw_step(overlay, play, id, to.pose.at, reach);
        }
    }
}

/// The ground in a piece's `reach`, and its way to `to` with what that costs: `4.6 in of 5.0 in`. Too far is amber and
/// nothing more; any other objection is spelt out.
pub(crate) fn draw_step(overlay: &mut Overlay, play: &PlayState, piece: PieceId, to: Point, reach: Option<&Guide>) {
    overlay.guides(reach.map(|reach| Guide { label: String::new(), ..reach.clone() }).as_slice());
    let Some(from) = play.game().piece(piece).and_then(Piece::at) else { return };
    if from.plan_distance(to) <= SHORTEST_ARROW {
        return;
    }
    let action = Action::from(moving::orders(play.game(), &[piece], to)).anyway();
    let events = play.battle.referee().resolve(play.game(), &action, &[]).map(|tried| tried.events).unwrap_or_default();
    let (mut way, mut cost, mut is_too_far) = (vec![from, to], play.length(from.plan_distance(to)), false);
    if let Some(Event::Moved { path, used, allowance, .. }) = events.iter().find(|it| matches!(it, Event::Moved { .. }))
    {
        let of = allowance.map(|allowance| format!(" of {}", play.length(allowance))).unwrap_or_default();
        way.clone_from(path);
        cost = play.length(*used) + &of;
        is_too_far = reach.is_some() && allowance.is_some_and(|allowance| *used > allowance);
    }
    let objections =
        events.iter().filter_map(|it| if let Event::Waived { objection } = it { Some(objection) } else { None });
    let colour = if objections.clone().next().is_some() { Colour::AMBER } else { Colour::MOVE };
    let reason =
        objections.skip(is_too_far.into()).map(|objection| format!(": {}", play.say(&objection.reason))).next();
    overlay.trail(&way, &(cost + &reason.unwrap_or_default()), colour);
}
