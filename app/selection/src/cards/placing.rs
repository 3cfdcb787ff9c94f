//! The card of pieces that wait to be put down by a click.

use rules::PieceId;

use crate::block::{Block, Look, button, header, line, note, row};
use crate::{Mode, PlayState, Request, words};

pub(super) fn card(play: &PlayState, groups: &[Vec<PieceId>]) -> Option<Vec<Block>> {
    let game = play.game();
    let (group, rest) = groups.split_first()?;
    let side = game.piece(*group.first()?)?.side;
    let mut choices = Vec::new();
    if group.len() > 1 {
        let singly = group.iter().map(|&piece| vec![piece]).chain(rest.iter().cloned()).collect();
        choices.push(button(Look::Plain, "One by one", Request::Enter(Mode::Placing(singly))));
    }
    if !rest.is_empty() {
        choices.push(button(Look::Plain, "Skip", Request::Enter(Mode::Placing(rest.to_vec()))));
        choices.push(note(format!("{} more after this", rest.len())));
    }
    Some(vec![
        header(format!("Click where {} goes", words::group(game, group)), "Stop placing", Request::Enter(Mode::Rest)),
        line([Block::Emblem(side), note(format!("{}: {}", words::side(game, side), words::names(game, group)))]),
        row(choices),
    ])
}
