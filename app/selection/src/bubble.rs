//! A question of the camera's, asked on the table. It holds nothing up.

use battle::CameraQuestion;
use serde::Serialize;
use tabletop::Point;

use crate::card_parts::{Block, ButtonKind, Ink, TextSize, button, note, row, text};
use crate::{Intent, Mode, PlayState};

/// A small card that points at a spot.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bubble {
    /// The spot.
    pub at: Point,
    /// The question and its answers.
    pub blocks: Vec<Block>,
}

impl Bubble {
    /// The first question, unless an order or a tool is in hand. The others are only marked, and take their turns.
    pub(crate) fn of(play: &PlayState) -> Option<Self> {
        let is_busy = matches!(play.mode, Mode::Proposing(_)) || play.battle.pending().is_some() || play.tool.is_some();
        let is_due = |question: &&CameraQuestion| !question.pieces.iter().any(|piece| play.postponed.contains(piece));
        let due: Vec<&CameraQuestion> = play.summary.questions.iter().filter(is_due).collect();
        let (first, rest) = due.split_first().filter(|_| !is_busy)?;
        let answers = first
            .answers
            .iter()
            .map(|(label, command)| button(ButtonKind::Plain, *label, Intent::Send(command.clone())));
        let more = (!rest.is_empty()).then(|| note(format!("{} more", rest.len())));
        let later = button(ButtonKind::Quiet, "Later", Intent::Postpone(first.pieces.clone()));
        let blocks =
            vec![text(TextSize::Strong, Ink::Plain, play.say(&first.text)), row(answers.chain([later]).chain(more))];
        Some(Self { at: first.at, blocks })
    }
}
