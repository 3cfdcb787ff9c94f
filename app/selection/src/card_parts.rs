//! What cards are made of. A painter that knows these blocks can show every card of every ruleset.

use std::ops::RangeInclusive;

use rules::{Field, Objection, PieceId, Rule, SideId};
use serde::Serialize;
use strum::AsRefStr;

use crate::{Intent, PlayState, Setting};

/// One part of a card.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Block {
    /// The card's title, and any cross that closes it.
    Header { title: String, close: Option<Button> },
    /// Words, with `help` for when they are pointed at.
    Text { text: String, style: TextSize, ink: Ink, help: String },
    /// Something to press.
    Button(Button),
    /// Something to type or pick, which makes an [`Intent::Set`] of this setting.
    Input(Setting, CardInput),
    /// A side's shape in its colour.
    Emblem(Option<SideId>),
    /// A piece's picture.
    Portrait(PieceId),
    /// The same, small.
    Thumbnail(PieceId),
    /// A die that has been rolled. One that is subtracted has negative `sides`.
    Die { sides: i32, face: u16 },
    /// Labels beside their values.
    Table(Vec<TableRow>),
    /// A hairline across the card.
    Separator,
    /// Blocks that are laid out together.
    Group(Layout, Vec<Block>),
    /// Blocks that are hidden until this name is pressed.
    Fold(&'static str, Vec<Block>),
    /// A line whose `text` is cut short to leave room at the `end`. Those blocks run from the right.
    Split { text: String, ink: Ink, end: Vec<Block> },
}

/// One line of a [`Block::Table`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TableRow {
    /// What it is of.
    pub label: String,
    /// How that stands.
    pub value: String,
    /// What it means, for when it is pointed at, or nothing.
    pub help: &'static str,
}

/// The keys that pick from a list.
pub(crate) const DIGITS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

/// How a group's blocks lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, AsRefStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Layout {
    /// Side by side, in one line.
    Line,
    /// Side by side, in as many lines as they need.
    Row,
    /// Downwards, with lower buttons than usual.
    Compact,
    /// Downwards, at half the usual distance.
    Close,
    /// Downwards, like the lines of a paragraph.
    Tight,
}

/// A size and weight of type, from the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, AsRefStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "they are a type scale")]
pub enum TextSize {
    Title,
    Large,
    Heading,
    Strong,
    Body,
    Section,
    Small,
}

/// What a colour of text means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, AsRefStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "they are a palette")]
pub enum Ink {
    Plain,
    Muted,
    Accent,
    Good,
    Warning,
    Bad,
}

/// A button, with the intent that it makes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Button {
    /// How it is drawn.
    pub kind: ButtonKind,
    /// What it says.
    pub label: String,
    /// What a screen reader says, which is the label unless that is a symbol or is not unique.
    pub name: String,
    /// A few words more for when it is pointed at, or nothing.
    pub help: &'static str,
    /// The key that presses it too, as it is printed: `Space`, `K`, `[`.
    pub key: Option<&'static str>,
    /// What it asks for.
    pub intent: Box<Intent>,
}

/// A kind of button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, AsRefStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ButtonKind {
    /// The one that finishes a card, across its whole width.
    Finish,
    /// The same for an order that breaks a rule.
    Overrule,
    /// Another answer to a question, as wide.
    Choice,
    /// The thing to press next.
    Primary,
    /// An ordinary button.
    Plain,
    /// One of many orders.
    Order,
    /// A button among small print.
    Small,
    /// A button with no frame until it is pointed at.
    Quiet,
    /// A symbol.
    Icon,
    /// A symbol among small print.
    SmallIcon,
    /// A pill, lit or not.
    Chip(bool),
    /// A tick box, ticked or not.
    Check(bool),
    /// A die's sides and face.
    Die(i32, u16),
    /// A face of a d6, among small print.
    SmallDie(u16),
    /// Not drawn: only its key presses it.
    Hidden,
}

/// A control that takes a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum CardInput {
    /// A ruleset's field, with the value in force.
    Field(Field),
    /// A box whose text is sent once the player leaves it. A short one holds a number.
    Edit { name: &'static str, text: String, is_short: bool },
    /// A box whose text is sent as it is typed. If it `confirms`, Enter makes an [`Intent::Confirm`].
    Typing { name: &'static str, hint: &'static str, text: String, confirms: bool },
    /// The same for several lines.
    Lines { name: &'static str, hint: &'static str, text: String },
    /// A number in a range, shown to so many decimals.
    Number { name: &'static str, value: f64, range: RangeInclusive<f64>, decimals: usize },
    /// The box for dice faces, which is not shown until something is `typed`. Enter makes an [`Intent::EnterFaces`].
    Faces { hint: &'static str, typed: Option<String> },
}

impl Button {
    pub(crate) fn new(kind: ButtonKind, label: impl Into<String>, intent: Intent) -> Self {
        let label = label.into();
        let key = matches!(kind, ButtonKind::Finish | ButtonKind::Overrule).then_some("Space");
        Self { kind, name: label.clone(), label, help: "", key, intent: intent.into() }
    }

    pub(crate) fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    pub(crate) fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(crate) fn key(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }
}

impl From<Button> for Block {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

pub(crate) fn button(kind: ButtonKind, label: impl Into<String>, intent: Intent) -> Block {
    Button::new(kind, label, intent).into()
}

/// The button that goes ahead with a card, which says so if that breaks a rule.
pub(crate) fn finish(play: &PlayState, label: &str, intent: Intent) -> Block {
    if play.info.breaks_rules() {
        button(ButtonKind::Overrule, format!("{label} anyway"), intent)
    } else {
        button(ButtonKind::Finish, label, intent)
    }
}

pub(crate) fn icon(symbol: &str, name: &'static str, intent: Intent) -> Button {
    Button::new(ButtonKind::Icon, symbol, intent).named(name).help(name)
}

pub(crate) fn shortcut(key: &'static str, intent: Intent) -> Block {
    Button::new(ButtonKind::Hidden, "", intent).key(key).into()
}

pub(crate) fn header(title: impl Into<String>, close: &'static str, intent: Intent) -> Block {
    Block::Header { title: title.into(), close: Some(icon("×", close, intent)) }
}

pub(crate) fn text(style: TextSize, ink: Ink, text: impl Into<String>) -> Block {
    Block::Text { text: text.into(), style, ink, help: String::new() }
}

/// Small print.
pub(crate) fn note(words: impl Into<String>) -> Block {
    text(TextSize::Small, Ink::Muted, words)
}

/// A warning with an objection in it, whose rule is told when it is pointed at.
pub(crate) fn objecting(words: impl Into<String>, objection: &Objection) -> Block {
    Block::Text {
        text: words.into(),
        style: TextSize::Small,
        ink: Ink::Warning,
        help: crate::words::why(&objection.rule),
    }
}

/// Rules in plain words, folded away; nothing if there are none.
pub(crate) fn why(rules: Vec<&Rule>) -> Option<Block> {
    (!rules.is_empty()).then(|| Block::Fold("Why?", rules.into_iter().map(|rule| note(rule.why())).collect()))
}

/// What to do next.
pub(crate) fn prompt(play: &PlayState, words: &str) -> Block {
    text(TextSize::Strong, Ink::Accent, play.gesture(words))
}

pub(crate) fn row(blocks: impl IntoIterator<Item = Block>) -> Block {
    Block::Group(Layout::Row, blocks.into_iter().collect())
}

pub(crate) fn line(blocks: impl IntoIterator<Item = Block>) -> Block {
    Block::Group(Layout::Line, blocks.into_iter().collect())
}

/// A row of chips, of which the one for `chosen` is lit.
pub(crate) fn pick<T: PartialEq>(
    chosen: &T,
    choices: impl IntoIterator<Item = (T, impl Into<String>)>,
    intent: impl Fn(T) -> Intent,
) -> Block {
    row(choices.into_iter().map(|(choice, label)| {
        let is_lit = choice == *chosen;
        button(ButtonKind::Chip(is_lit), label, if is_lit { Intent::Nothing } else { intent(choice) })
    }))
}

/// Toggles as a row of chips, and the other fields under them.
pub(crate) fn fields(fields: Vec<Field>, setting: fn(text::Key) -> Setting) -> Vec<Block> {
    let (toggles, others): (Vec<_>, Vec<_>) = fields.into_iter().partition(|field| field.input == rules::Input::Toggle);
    let input = |field: Field| Block::Input(setting(field.key.clone()), CardInput::Field(field));
    std::iter::once(row(toggles.into_iter().map(input))).chain(others.into_iter().map(input)).collect()
}
