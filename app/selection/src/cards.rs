//! The cards beside the table: one for whatever is in hand.

mod aiming;
mod briefing;
mod dice;
mod pending;
mod piece;
mod placing;
mod proposal;
mod read_dice;
mod result;
mod stats;
mod volley;

use rules::AvailableOrder;
use text::Key;

pub(crate) use self::result::outcome;
use crate::card_parts::{Block, Button, ButtonKind};
use crate::{Intent, Mode, PlayState, tools};

pub(crate) fn all(play: &PlayState) -> Vec<Vec<Block>> {
    match (&play.mode, play.battle.pending(), play.tool) {
        _ if play.panel.is_some() => Vec::new(),
        (Mode::Proposing(proposal), ..) => vec![proposal::card(play, proposal)],
        (_, Some(pending), _) => vec![pending::card(play, pending)],
        (Mode::Placing(groups), ..) => Vec::from_iter(placing::card(play, groups)),
        (Mode::Selected(selection), ..) if selection.aiming.is_some() => vec![aiming::card(play, selection)],
        (Mode::Selected(selection), _, None) => Vec::from_iter(piece::card(play, selection)),
        (.., tool) => {
            let mut cards = Vec::from_iter(play.last_action.result(&play.battle).map(|it| result::card(play, it)));
            match tool {
                Some(tool) => cards.push(tools::card(play, tool)),
                None => cards.extend(briefing::cards(play)),
            }
            cards
        }
    }
}

pub(crate) fn offer_button(play: &PlayState, offer: &AvailableOrder) -> Button {
    Button::new(ButtonKind::Order, play.say(&offer.label), Intent::Choose(offer.clone()))
        .help(verb_help(play, &offer.order.verb))
}

/// What orders with this `verb` do.
pub(crate) fn verb_help(play: &PlayState, verb: &Key) -> &'static str {
    play.battle.referee().catalogue().verbs.iter().find(|info| info.key == *verb).map_or("", |info| info.help)
}
