//! A remote player's orders, pasted as text: shown as ghosts with their objections, and carried out one by one.
//!
//! The text is a stranger's, so it can only propose orders. Its dice and results are not taken, and no line opens a file.

use battle::Battle;
use rules::{Action, Card, Game, Order, Script, Step};
use text::Document;

use crate::card_parts::{Block, Button, ButtonKind, CardInput, Ink, Layout, TextSize, button, line, note, text};
use crate::{Intent, Link, Mode, PlayState, Proposal, Selection, Setting, orders, words};

/// Later lines wait until these have been dealt with.
const MOST_LINES_READ: usize = 40;
const LONGEST_SHOWN: usize = 120;
const NOT_AN_ORDER: &str = "that sets a battle up; only orders to pieces and sides can be pasted";

#[derive(Default)]
pub(crate) struct PastedOrders {
    /// The lines that are still to be carried out.
    pub(crate) text: String,
    /// The index in `text` of the one that is on a card, or on its way to the battle.
    pub(crate) in_hand: Option<usize>,
    pub(crate) lines: Vec<Line>,
    /// The battle's revision and the text that those were read for.
    read_for: Option<(u64, String)>,
}

pub(crate) struct Line {
    index: usize,
    typed: String,
    /// Its orders, with their cards as of after the moves above it, or why it cannot be read.
    pub(crate) orders: Result<Vec<(Order, Card)>, String>,
}

impl PastedOrders {
    /// Reads the text again, if it or the battle has changed.
    pub(crate) fn refresh(&mut self, battle: &Battle) {
        let key = Some((battle.revision(), self.text.clone()));
        if std::mem::replace(&mut self.read_for, key) == self.read_for {
            return;
        }
        let mut game = battle.game().clone();
        let read = |(index, typed): (usize, &str)| {
            let orders = read(battle, &game, unlisted(typed)).transpose()?.map(|orders| {
                let cards = orders.iter().map(|order| (order.clone(), battle.referee().card(&game, order))).collect();
                let tried = battle.referee().resolve(&game, &Action::from(orders).anyway(), &[]);
                tried.iter().flat_map(|progress| &progress.events).for_each(|event| game.apply(event));
                cards
            });
            Some(Line { index, typed: unlisted(typed).trim().chars().take(LONGEST_SHOWN).collect(), orders })
        };
        self.lines = self.text.lines().enumerate().filter_map(read).take(MOST_LINES_READ).collect();
    }

    pub(crate) fn strike_out(&mut self, index: usize) {
        let kept = self.text.lines().enumerate().filter(|&(other, _)| other != index);
        self.text = kept.map(|(_, line)| line).collect::<Vec<_>>().join("\n");
    }

    pub(super) fn card(&self, play: &PlayState) -> Vec<Block> {
        let hint = "Paste a player's orders, one to a line:\nAnn moves to 12,8\nAnn shoots Bob";
        let input = Block::Input(Setting::Orders, CardInput::Lines { name: "Orders", hint, text: self.text.clone() });
        let mut card = vec![input];
        if self.lines.iter().any(|line| line.orders.is_err()) {
            card.push(note("Mend a line in the box. Orders read like “Ann moves to 12,8” or “Ann shoots Bob”."));
        }
        card.extend((1..).zip(&self.lines).map(|(number, line)| line.block(play, number)));
        card.extend([Block::Separator, button(ButtonKind::Plain, "Maps for the players", Intent::Open(Link::Maps))]);
        card
    }
}

impl Line {
    fn block(&self, play: &PlayState, number: usize) -> Block {
        let game = play.game();
        let mut blocks =
            vec![Block::Separator, text(TextSize::Strong, Ink::Plain, format!("{number}. {}", self.typed))];
        let skip =
            Button::new(ButtonKind::Small, "Skip", Intent::SkipOrder(self.index)).named(format!("Skip order {number}"));
        match &self.orders {
            Err(why) => blocks.extend([text(TextSize::Small, Ink::Bad, words::sentence(why)), skip.into()]),
            Ok(orders) => {
                let mut warnings: Vec<String> = Vec::new();
                for (order, card) in orders {
                    warnings.extend(card.objections.iter().map(|objection| words::objection(game, objection)));
                    let is_by_hand = play.battle.referee().is_by_hand(order) || !order.stats.is_empty();
                    warnings.extend(is_by_hand.then(|| "This goes outside the rules".to_owned()));
                }
                if let [(_, card)] = &orders[..] {
                    blocks.push(note(play.say(&card.title)));
                }
                blocks.extend(
                    crate::mode::distinct(warnings).into_iter().map(|it| text(TextSize::Small, Ink::Warning, it)),
                );
                let kind = if number == 1 { ButtonKind::Primary } else { ButtonKind::Small };
                let go = Button::new(kind, "Carry out", Intent::CarryOutOrder(self.index));
                let side = orders.first().and_then(|(order, _)| game.piece(order.actor?)?.side);
                let emblem = side.map(|side| Block::Emblem(Some(side)));
                let buttons = [go.named(format!("Carry out order {number}")).into(), skip.into()];
                blocks.push(line(emblem.into_iter().chain(buttons)));
            }
        }
        Block::Group(Layout::Close, blocks)
    }
}

/// A line without the bullet or number of the list that it was posted in.
fn unlisted(line: &str) -> &str {
    let line = line.trim_start().trim_start_matches(['-', '*', '•', '>', ' ']).trim_start_matches("[*]");
    let unnumbered = line.trim_start_matches(|one: char| one.is_ascii_digit());
    [". ", ") "].into_iter().find_map(|mark| unnumbered.strip_prefix(mark)).unwrap_or(line)
}

/// None for a blank line or a comment.
fn read(battle: &Battle, game: &Game, line: &str) -> Result<Option<Vec<Order>>, String> {
    match Script::new(Document::new("", line)).next_step(battle.referee(), game).map_err(|problem| problem.message)? {
        Some(Step::Act { action, .. }) => Ok(Some(action.orders)),
        Some(_) => Err(NOT_AN_ORDER.to_owned()),
        None => Ok(None),
    }
}

/// Declares the line of this index if there is nothing to decide about it, and otherwise puts it on a card.
pub(crate) fn carry_out(play: &mut PlayState, index: usize) {
    let typed = play.tools.orders.text.lines().nth(index).unwrap_or_default();
    let Ok(Some(orders)) = read(&play.battle, play.game(), unlisted(typed)) else {
        return play.effects.push(crate::Effect::Warn("carry out the orders above it first".to_owned()));
    };
    let tried = play.battle.referee().resolve(play.game(), &Action::from(orders.clone()), &[]);
    let is_clean = |order: &Order| play.battle.card(order).objections.is_empty();
    if orders.iter().all(is_clean) && tried.is_ok_and(|progress| progress.need.is_none()) {
        play.finish(orders::declaration(orders));
    } else {
        play.enter(Mode::Proposing(Proposal::new(Selection::default(), orders)));
    }
    play.tools.orders.in_hand = Some(index);
}
