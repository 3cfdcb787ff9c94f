//! Whose go it is, and the buttons that move the battle on.

use rules::{AvailableOrder, SideId, verbs};
use serde::Serialize;

use crate::card_parts::{Button, ButtonKind};
use crate::cards::{offer_button, verb_help};
use crate::next_step::next_step;
use crate::{Intent, Link, PlayState, words};

/// The line over the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Banner {
    /// The side whose go it is.
    pub side: Option<SideId>,
    /// `Turn 3 · Red · Combat`.
    pub text: String,
    /// What can be done next.
    pub next: String,
    /// The buttons, the chief one first: End turn, the ruleset's likeliest other order, and who has not acted.
    pub buttons: Vec<Button>,
    /// The side's other orders, for a menu.
    pub menu: Vec<Button>,
}

impl Banner {
    pub(crate) fn new(play: &PlayState) -> Self {
        let game = play.game();
        let mut banner =
            Self { side: None, text: words::turn(game), next: String::new(), buttons: Vec::new(), menu: Vec::new() };
        if game.winners().is_some() {
            banner.buttons.push(Button::new(ButtonKind::Primary, "Replay and export", Intent::Open(Link::Replay)));
            banner.next = next_step(play, "");
            return banner;
        }
        banner.side = game.turn().side;
        let is_main = |offer: &&AvailableOrder| offer.order.verb == verbs::START || offer.order.verb == verbs::END_TURN;
        let (main, mut others): (Vec<&AvailableOrder>, Vec<&AvailableOrder>) =
            play.summary.offers.iter().partition(is_main);
        let usual = if game.turn().has_begun() { "End turn" } else { "Start" };
        let label = main.first().map_or(usual.to_owned(), |offer| play.say(&offer.label));
        banner.next = next_step(play, &label);
        let help = main.first().map_or("", |offer| verb_help(play, &offer.order.verb));
        banner.buttons.push(Button::new(ButtonKind::Primary, label, Intent::EndTurn).help(help));

        let button = |offer: &AvailableOrder| Button { kind: ButtonKind::Plain, ..offer_button(play, offer) };
        if let Some(likeliest) = others.iter().position(|offer| !offer.is_minor) {
            banner.buttons.push(button(others.remove(likeliest)));
        }
        banner.menu = others.into_iter().map(button).collect();
        let waiting = play.summary.status.waiting.len();
        if waiting > 0 && game.turn().has_begun() {
            let label = format!("{waiting} {} not acted", if waiting == 1 { "has" } else { "have" });
            banner
                .buttons
                .push(Button::new(ButtonKind::Quiet, label, Intent::NextPiece).help("Select the next of them. Key: W"));
        }
        banner
    }
}
