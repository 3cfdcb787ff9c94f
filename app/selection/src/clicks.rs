//! What a click on the table means.

use battle::Command;
use rules::{Aim, Answer, AvailableOrder, Form, Game, Ground, Piece, PieceId, Target, TerrainId};
use serde::{Deserialize, Serialize};
use tabletop::Point;

use crate::mode::toggled;
use crate::{Aiming, Mode, PlayState, Proposal, Selection, moving, orders, tools};

/// The things at one place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    /// The bare table there.
    pub ground: Option<Point>,
    /// The spot that a piece would stand on: the top of a hill or a building, or else the table.
    pub spot: Option<Point>,
    /// The nearest piece.
    pub piece: Option<PieceId>,
    /// The vehicle or building there, even under a figure.
    pub hull: Option<PieceId>,
    /// The highest terrain feature there.
    pub terrain: Option<TerrainId>,
}

impl Pointer {
    /// A piece that is picked by its name, with no pointer.
    pub fn on(game: &Game, piece: PieceId) -> Self {
        Self { piece: Some(piece), spot: game.piece(piece).and_then(Piece::at), ..Self::default() }
    }

    /// The same on the label of whatever stands `at` a point. That stands for its piece, unless a spot is wanted.
    pub fn on_label(self, play: &PlayState, at: Option<Point>) -> Self {
        let wants_piece = match play.mode() {
            Mode::Rest => play.is_idle(),
            Mode::Selected(selection) => {
                let aim = play.info.to_aim.as_ref().map(|offer| offer.aim);
                selection.aiming.is_none() || matches!(aim, Some(Aim::Enemy | Aim::Piece))
            }
            Mode::Proposing(_) | Mode::Placing(_) => false,
        };
        let at = at.filter(|_| wants_piece && play.tool.is_none() && self.piece.is_none());
        let owner = at.and_then(|at| play.game().pieces().find(|it| it.aboard.is_none() && it.at() == Some(at)));
        owner.map_or(self, |piece| Self::on(play.game(), piece.id))
    }

    /// A wall or a building, or else the spot.
    fn scenery(&self, game: &Game) -> Option<Target> {
        let is_solid = |id: &TerrainId| {
            game.terrain().get(id).is_some_and(|terrain| matches!(terrain.ground, Ground::Wall | Ground::Building))
        };
        self.terrain.filter(is_solid).map(Target::Terrain).or(self.spot.map(Target::Spot))
    }
}

pub(crate) fn click(play: &mut PlayState, pointer: &Pointer, adding: bool) {
    match (play.mode.clone(), play.tool) {
        (Mode::Proposing(proposal), _) => adjust(play, proposal, pointer),
        _ if play.battle.pending().is_some() => answer(play, pointer),
        (Mode::Placing(groups), _) => moving::put_down(play, &groups, pointer),
        (mode @ Mode::Selected(_), _) | (mode, None) if adding => {
            let pieces = pointer.piece.map_or(mode.pieces().to_vec(), |piece| toggled(mode.pieces(), piece));
            play.enter(Mode::select(pieces));
        }
        (Mode::Selected(selection), tool) if selection.aiming.is_some() || tool.is_none() => {
            direct(play, selection, pointer);
        }
        (_, Some(tool)) => tools::click(play, tool, pointer),
        (_, None) => pick(play, pointer.piece),
    }
}

fn answer(play: &mut PlayState, pointer: &Pointer) {
    if !play.is_asked() {
        return;
    }
    let (Some(question), Some(answer)) = (play.question(), play.answer()) else { return };
    match (&question.form, answer, pointer.spot, pointer.piece) {
        (Form::Spot, _, Some(spot), _) => play.send(Command::Answer(Answer::Spot(spot))),
        (Form::Pieces(among), Answer::Pieces(chosen), _, Some(piece)) if among.contains(&piece) => {
            play.drafts.answer = Some(Answer::Pieces(toggled(chosen, piece)));
        }
        _ => {}
    }
}

/// A first click picks a piece with its squad, and a second picks it alone.
fn pick(play: &mut PlayState, piece: Option<PieceId>) {
    play.enter(Mode::select(match (piece, play.mode.pieces()) {
        (None, _) => Vec::new(),
        (Some(piece), held) if held.len() > 1 && held.contains(&piece) => vec![piece],
        (Some(piece), _) => Selection::squad(play.game(), piece),
    }));
}

/// A click while pieces are selected.
fn direct(play: &mut PlayState, selection: Selection, pointer: &Pointer) {
    if selection.aiming == Some(Aiming::Move) {
        if let Some(orders) = pointer.spot.map(|spot| moving::orders(play.game(), &selection.pieces, spot)) {
            play.enter(Mode::Proposing(Proposal::new(selection, orders)));
        }
        return;
    }
    match play.info.to_aim.as_ref().and_then(|offer| target(play.game(), &selection, offer, pointer)) {
        Some(target) => orders::aim(play, target, pointer.spot),
        None if selection.aiming.is_none() => match care_for(play, pointer.piece) {
            Some(offer) => orders::choose(play, offer),
            None => pick(play, pointer.piece),
        },
        None => {}
    }
}

/// What the selected piece is offered to do for a fallen comrade with a roll of the dice, such as to treat him.
fn care_for(play: &PlayState, piece: Option<PieceId>) -> Option<AvailableOrder> {
    let body = piece.filter(|&piece| play.game().piece(piece).is_some_and(|piece| !piece.is_alive()))?;
    let mut offers = play.info.offers.iter().filter(|offer| offer.order.target_piece() == Some(body));
    let offer = offers.find(|offer| play.battle.card(&offer.order).roll.is_some())?;
    offer.order.actor.is_some_and(|actor| play.commands(actor)).then(|| offer.clone())
}

/// What `offer` would be aimed at. A weapon that the player picked can be aimed at anything, friends included.
pub(crate) fn target(game: &Game, selection: &Selection, offer: &AvailableOrder, pointer: &Pointer) -> Option<Target> {
    let side = offer.order.actor.and_then(|actor| game.piece(actor)?.side);
    let is_enemy =
        |piece: &PieceId| game.piece(*piece).is_some_and(|it| it.is_alive() && !game.are_allies(side, it.side));
    let other = pointer.piece.filter(|&piece| Some(piece) != offer.order.actor);
    match offer.aim {
        _ if selection.aiming.is_none() && pointer.piece.is_some() => other.filter(is_enemy).map(Target::Piece),
        Aim::Spot => other.map(Target::Piece).or(pointer.spot.map(Target::Spot)),
        _ if selection.aiming.is_none() => None,
        Aim::Piece => pointer.piece.map(Target::Piece),
        Aim::Terrain => pointer.terrain.map(Target::Terrain),
        Aim::Enemy | Aim::Nothing => other.map(Target::Piece).or(pointer.scenery(game)),
    }
}

/// A click while a card is up: it marks a casualty, adds a waypoint, or aims anew.
fn adjust(play: &mut PlayState, mut proposal: Proposal, pointer: &Pointer) {
    if let Some(dead) = &mut proposal.marked {
        if let Some(piece) = pointer.piece.filter(|&piece| play.game().piece(piece).is_some_and(Piece::is_alive)) {
            *dead = toggled(dead, piece);
        }
    } else if proposal.is_move() {
        if let Some(spot) = pointer.spot {
            proposal.extend_route(spot);
        }
    } else {
        let offer = play.info.to_aim.as_ref().filter(|offer| offer.aim != Aim::Nothing);
        match offer.and_then(|offer| target(play.game(), &proposal.selection, offer, pointer)) {
            // One order keeps its chips and stats when it is pointed elsewhere.
            Some(target) if proposal.selection.pieces.len() <= 1 => {
                proposal.orders.iter_mut().for_each(|order| *order = orders::aimed(order, target, pointer.spot));
                proposal.at_token = false;
            }
            Some(target) => return orders::aim(play, target, pointer.spot),
            None if proposal.selection.aiming.is_none() && pointer.piece.is_some() => return pick(play, pointer.piece),
            None => {}
        }
    }
    play.enter(Mode::Proposing(proposal));
}
