//! The card of pieces that wait to be put down by a click.

use rules::PieceId;

use crate::card_parts::{Block, ButtonKind, button, header, line, note, row};
use crate::{Intent, Mode, PlayState, words};

pub(super) fn card(play: &PlayState, groups: &[Vec<PieceId>]) -> Option<Vec<Block>> {
    let game = play.game();
    let (group, rest) = groups.split_first()?;
    let side = game.piece(*group.first()?)?.side;
    let mut choices = Vec::new();
    if group.len() > 1 {
        let singly = group.iter().map(|&piece| vec![piece]).chain(rest.iter().cloned()).collect();
        choices.push(button(ButtonKind::Plain, "One by one", Intent::Enter(Mode::Placing(singly))));
    }
    if !rest.is_empty() {
        choices.push(button(ButtonKind::Plain, "Skip", Intent::Enter(Mode::Placing(rest.to_vec()))));
        choices.push(note(format!("{} more after this", rest.len())));
    }
    Some(vec![
        header(
            format!("{} {}", play.gesture("Click where to put"), words::group(game, group)),
            "Stop placing",
            Intent::Enter(Mode::Rest),
        ),
        line([Block::Emblem(side), note(format!("{}: {}", words::side(game, side), words::names(game, group)))]),
        row(choices),
    ])
}
