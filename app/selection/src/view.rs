//! All that a screen shows round the table.

use rules::PieceId;
use serde::Serialize;

use crate::card_parts::Block;
use crate::{Banner, Bubble, PlayState, TargetInfo, TeamScore, TutorialView, cards, words};

/// One screen's view of the battle. What is drawn on the table itself is in [`overlay`](crate::overlay).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayView<'a> {
    /// Whose go it is, and the buttons that move the battle on.
    pub banner: Banner,
    /// The cards, from the top. There are none while a [`PlayPanel`](crate::PlayPanel) is open.
    pub cards: Vec<Vec<Block>>,
    /// The camera's first question, to be shown beside its spot on the table.
    pub bubble: Option<Bubble>,
    /// Whether the order on the card breaks a rule.
    pub breaks_rules: bool,
    /// The tutorial's lesson, while it is on.
    pub tutorial: Option<TutorialView>,
    /// How each team stands, once the battle has begun.
    pub score: Vec<TeamScore>,
    /// Whom the order in hand can be aimed at.
    pub targets: &'a [TargetInfo],
}

impl PlayState {
    /// What the screen shows now.
    pub fn view(&self) -> PlayView<'_> {
        PlayView {
            banner: Banner::new(self),
            cards: cards::all(self),
            bubble: Bubble::of(self),
            breaks_rules: self.info.breaks_rules(),
            tutorial: TutorialView::of(self),
            score: if self.game().turn().has_begun() { TeamScore::all(self.game()) } else { Vec::new() },
            targets: &self.info.targets,
        }
    }

    /// A piece in words, for a screen reader: `Ann, Red, seen, target: 50% to hit, 14% to kill`.
    pub fn describe(&self, id: PieceId) -> String {
        let Some(piece) = self.game().piece(id) else { return String::new() };
        let state = if piece.is_alive() { words::whereabouts(self.summary.of(id)) } else { "dead".to_owned() };
        let aside = self.info.target(id).map(|target| format!(", target: {}", target.description));
        format!("{}, {}, {state}{}", piece.name, words::side(self.game(), piece.side), aside.unwrap_or_default())
    }
}
