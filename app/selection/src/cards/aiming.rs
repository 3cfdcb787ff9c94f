//! The card of an order that waits for a click on the table.

use rules::{Aim, PieceId};

use crate::card_parts::{Block, ButtonKind, button, header, prompt, row};
use crate::{Intent, Mode, PlayState, Proposal, Selection, words};

/// So many passengers are listed as targets, since they have no ring of their own to click.
const MOST_PASSENGERS: usize = 12;

pub(super) fn card(play: &PlayState, selection: &Selection) -> Vec<Block> {
    let game = play.game();
    let to_aim = play.info.to_aim.as_ref();
    let mut title = to_aim.map_or_else(|| "Move".to_owned(), |offer| play.say(&offer.label));
    if !selection.pieces.is_empty() {
        title = format!("{}: {title}", words::group(game, &selection.pieces));
    }
    let hint = match to_aim.map(|offer| offer.aim) {
        None => "Click where it goes.",
        Some(Aim::Spot) => "Click a spot on the table.",
        Some(Aim::Piece) => "Click a piece.",
        Some(Aim::Terrain) => "Click some terrain.",
        Some(Aim::Enemy | Aim::Nothing) => "Click a target: an enemy, a friend, a wall or bare ground.",
    };
    let mut card = vec![header(title, "Cancel", Intent::select(selection.pieces.clone())), prompt(play, hint)];
    match (to_aim.filter(|offer| offer.aim == Aim::Spot), play.summary.token) {
        (Some(offer), Some(token)) => {
            let proposal = Proposal::new(selection.clone(), vec![offer.order.clone().at(token)]);
            let at_token = Mode::Proposing(Proposal { at_token: true, ..proposal });
            card.push(button(ButtonKind::Finish, "At the blast token", Intent::Enter(at_token)));
        }
        (Some(_), None) => {}
        (None, _) => {
            let legal = play.info.targets.iter().filter(|it| it.view.objections.is_empty()).map(|it| it.view.piece);
            let passengers = legal.filter(|&piece| game.piece(piece).is_some_and(|piece| piece.aboard.is_some()));
            let chip = |piece: PieceId| button(ButtonKind::Chip(false), game.name(piece), Intent::Aim(piece.into()));
            card.push(row(passengers.take(MOST_PASSENGERS).map(chip)));
        }
    }
    card
}
