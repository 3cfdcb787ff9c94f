//! Cards as HTML: an element for each kind of block.

use maud::{Markup, html};
use rules::{Field, Game, Input, PieceId};
use selection::card_parts::{Block, Button, ButtonKind, CardInput};
use selection::{Intent, Link, Setting, words};

use super::{Control, Controls, svg};
use crate::pictures::Scenery;

/// Paints one view's blocks, and gathers their controls.
pub(super) struct BlockPainter<'a> {
    pub(super) game: &'a Game,
    pub(super) scenery: &'a Scenery,
    pub(super) controls: Controls,
}

impl BlockPainter<'_> {
    pub(super) fn blocks(&mut self, blocks: &[Block]) -> Markup {
        html! { @for block in blocks { (self.block(block)) } }
    }

    fn block(&mut self, block: &Block) -> Markup {
        match block {
            Block::Header { title, close } => html! {
                .header { h2 { (title) } @if let Some(close) = close { (self.button(close)) } }
            },
            Block::Text { text, style, ink, .. } => html! { p.(style.as_ref()).(ink.as_ref()) { (text) } },
            Block::Button(button) => self.button(button),
            Block::Input(setting, input) => self.input(setting, input),
            Block::Emblem(side) => svg::emblem(self.game, *side),
            Block::Portrait(piece) => self.portrait(*piece, "portrait"),
            Block::Thumbnail(piece) => self.portrait(*piece, "thumbnail"),
            Block::Die { sides, face } => {
                html! { span role="img" aria-label={ "Die " (face) } { (svg::die(*sides, *face)) } }
            }
            Block::Table(rows) => {
                html! { dl { @for row in rows { dt title=(row.help) { (row.label) } dd { (row.value) } } } }
            }
            Block::Separator => html! { hr; },
            Block::Group(layout, blocks) => html! { .group.(layout.as_ref()) { (self.blocks(blocks)) } },
            Block::Fold(name, blocks) => html! { details { summary { (name) } .group { (self.blocks(blocks)) } } },
            Block::Split { text, ink, end } => html! {
                .split { (self.blocks(end)) p.small.(ink.as_ref()) { (text) } }
            },
        }
    }

    pub(super) fn button(&mut self, Button { kind, label, name, intent, .. }: &Button) -> Markup {
        let is_on = if let ButtonKind::Chip(is_on) | ButtonKind::Check(is_on) = kind { Some(is_on) } else { None };
        // Only a tap in the page itself may open the phone's camera.
        let photo = (**intent == Intent::Open(Link::DicePhotograph)).then_some("dice");
        let control = photo.is_none().then(|| self.press(Intent::clone(intent)));
        html! {
            button.(kind.as_ref()) data-control=[control] data-photo=[photo] aria-pressed=[is_on]
                aria-label=[(name != label).then_some(name)] {
                @match *kind {
                    ButtonKind::Die(sides, face) => { (svg::die(sides, face)) span.spoken { (label) } }
                    ButtonKind::SmallDie(face) => (svg::die(6, face)),
                    _ => (label),
                }
            }
        }
    }

    /// The name of the control that makes `intent`.
    pub(super) fn press(&mut self, intent: Intent) -> String {
        self.controls.add(Control::Press(intent))
    }

    pub(super) fn chip(&mut self, label: &str, is_on: bool, intent: Intent) -> Markup {
        html! { button.chip data-control=(self.press(intent)) aria-pressed=(is_on) { (label) } }
    }

    /// A piece's picture, or else its initial on its side's shape.
    pub(super) fn portrait(&self, piece: PieceId, class: &str) -> Markup {
        html! {
            span.(class) aria-hidden="true" {
                @if self.scenery.portraits.contains_key(&piece) {
                    img data-portrait=(piece.0) alt="";
                } @else {
                    (svg::emblem(self.game, self.game.piece(piece).and_then(|piece| piece.side)))
                    b { (self.game.name(piece).chars().take(1).collect::<String>()) }
                }
            }
        }
    }

    fn input(&mut self, setting: &Setting, input: &CardInput) -> Markup {
        let (name, value, keys, then) = match input {
            CardInput::Field(field @ Field { input: Input::Toggle | Input::Choice(_), .. }) => {
                return self.choices(setting, field);
            }
            CardInput::Field(field) => (field.label.as_str(), field.value.clone(), "text", Intent::Nothing),
            CardInput::Edit { name, text, .. }
            | CardInput::Typing { name, text, .. }
            | CardInput::Lines { name, text, .. } => (*name, text.clone(), "text", Intent::Nothing),
            CardInput::Number { name, value, .. } => (*name, value.to_string(), "decimal", Intent::Nothing),
            CardInput::Faces { typed: None, .. } => return html! {},
            CardInput::Faces { typed: Some(typed), hint } => (*hint, typed.clone(), "text", Intent::EnterFaces),
        };
        let control = self.controls.add(Control::Set(setting.clone(), then));
        html! { label { (name) input data-control=(control) value=(value) inputmode=(keys) maxlength="500"; } }
    }

    fn choices(&mut self, setting: &Setting, field: &Field) -> Markup {
        let set = |value: &str| Intent::Set(setting.clone(), value.to_owned());
        let Input::Choice(choices) = &field.input else {
            return self.chip(&field.label, field.is_on(), set(if field.is_on() { "off" } else { "on" }));
        };
        html! {
            .group.row {
                p.small.muted { (field.label) }
                @for choice in choices {
                    (self.chip(&words::sentence(&choice.label), choice.key == field.value.as_str(), set(choice.key.as_str())))
                }
            }
        }
    }
}
