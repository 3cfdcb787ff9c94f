//! Do anything: the by-hand orders, and a line to caption them with.

use rules::{AvailableOrder, options, verbs};

use crate::card_parts::{Block, ButtonKind, CardInput, Ink, TextSize, button, line, note, prompt, row, text};
use crate::cards::offer_button;
use crate::{Intent, PlayState, Setting, orders};

pub(super) fn card(play: &PlayState) -> Vec<Block> {
    let caption = &play.tools.caption;
    let input = CardInput::Typing {
        name: "Caption",
        hint: "My hero throws the truck…",
        text: caption.clone(),
        confirms: false,
    };
    let mut card = vec![
        Block::Input(Setting::Caption, input),
        note("Say your line, or let it be the caption of the next thing you do here."),
    ];
    card.push(match play.mode.pieces().first() {
        Some(&piece) => line([Block::Portrait(piece), text(TextSize::Strong, Ink::Plain, play.game().name(piece))]),
        None => prompt(play, "Click a piece, or:"),
    });
    if let count @ 2.. = play.mode.pieces().len() {
        card.push(note(format!("Change sides takes all {count} that are selected.")));
    }
    let order_button = |offer: &AvailableOrder| {
        if offer.order.verb == verbs::SAY && !caption.trim().is_empty() {
            let saying = orders::declaration(offer.order.clone().option(options::TEXT, caption.trim()));
            button(ButtonKind::Order, play.say(&offer.label), Intent::Finish(saying))
        } else {
            offer_button(play, offer).into()
        }
    };
    card.push(row(play.info.by_hand.iter().map(order_button)));
    card
}
