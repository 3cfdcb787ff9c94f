//! What a volley's card adds: its odds as a whole, each shot, and why anyone holds fire.

use rules::{Card, Objection, Order, PieceId};

use super::proposal::changed;
use crate::card_parts::{Block, Button, ButtonKind, Ink, Layout, TextSize, button, note, objecting, pick, text};
use crate::targets::shown_odds;
use crate::{PlayState, Proposal, words};

/// The chances of the whole volley, and the choice between sharing it out and gathering it on the clicked target.
pub(super) fn outlook(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(odds) = play.info.volley.as_ref().filter(|_| proposal.orders.len() > 1) {
        let chances =
            odds.0.iter().map(|&(piece, kill)| format!("{} {}", play.game().name(piece), ::text::percent(kill)));
        let each =
            format!("{:.1} kills on average: {}.", odds.expected_kills(), chances.collect::<Vec<_>>().join(", "));
        let (ink, headline) = match odds.0[..] {
            _ if odds.any_kill() == 0.0 => (Ink::Warning, "This volley cannot kill by itself".to_owned()),
            [(only, kill)] => (Ink::Plain, format!("{} to kill {}", ::text::percent(kill), play.game().name(only))),
            _ => (Ink::Plain, format!("{} to kill at least one", ::text::percent(odds.any_kill()))),
        };
        let lines =
            std::iter::once(text(TextSize::Strong, ink, headline)).chain((odds.0.len() > 1).then(|| note(each)));
        blocks.push(Block::Group(Layout::Tight, lines.collect()));
    }
    blocks.extend(spread(play, proposal));
    blocks
}

/// The first shot is at the target that was clicked, whenever anyone can fire at that.
fn spread(play: &PlayState, proposal: &Proposal) -> Option<Block> {
    let ([shared, gathered], clicked) = (play.info.spreads.as_ref()?, proposal.targets().first().copied()?);
    let aims = |orders: &[Order]| orders.iter().map(|order| (order.actor, order.target)).collect::<Vec<_>>();
    let choices =
        [(aims(shared), "Share out".to_owned()), (aims(gathered), format!("All at {}", play.game().name(clicked)))];
    let intent =
        |picked| changed(proposal, |it| it.orders.clone_from(if picked == aims(shared) { shared } else { gathered }));
    (choices[0].0 != choices[1].0).then(|| pick(&aims(&proposal.orders), choices, intent))
}

/// The shots, in the order that they are settled.
pub(super) fn shots(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let name = |piece: Option<PieceId>| piece.map_or("a spot", |piece| play.game().name(piece));
    let shot = |(index, (order, card)): (usize, (&Order, &Card))| {
        let hold = Button::new(ButtonKind::SmallIcon, "×", changed(proposal, |it| _ = it.orders.remove(index)));
        let mut end = vec![hold.help("Hold fire").named(format!("Hold {}'s fire", name(order.actor))).into()];
        end.extend(shown_odds(play, card.preview.as_ref()).map(|odds| match odds.wear() {
            Some(wear) => note(format!("{} for {} {}", odds.hit.percent(), wear.harm, wear.unit)),
            None => note(words::headline(odds)),
        }));
        let ink = if card.objections.is_empty() { Ink::Muted } else { Ink::Warning };
        Block::Split { text: format!("{} → {}", name(order.actor), name(order.target_piece())), ink, end }
    };
    let shots = proposal.orders.iter().zip(&play.info.cards).enumerate().map(shot).collect();
    let advice = play.seat().is_none().then(|| note("Drag a shooter to another target."));
    std::iter::once(Block::Group(Layout::Tight, shots)).chain(advice).collect()
}

/// A line for each reason why some of the selection do not fire, and a way to have them fire all the same.
pub(super) fn holding(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let mut groups: Vec<(&Option<Objection>, Vec<PieceId>)> = Vec::new();
    for (piece, reason) in &play.info.holding {
        match groups.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, pieces)) => pieces.push(*piece),
            None => groups.push((reason, vec![*piece])),
        }
    }
    let line = |(reason, pieces): (&Option<Objection>, Vec<PieceId>)| {
        let who =
            format!("{} {} fire", words::names(play.game(), &pieces), if pieces.len() == 1 { "holds" } else { "hold" });
        match reason {
            Some(objection) => objecting(format!("{who}: {}.", objection.with_verse(play.game())), objection),
            None => note(format!("{who}, by your choice.")),
        }
    };
    let shots = &play.info.held_shots;
    let join = (!shots.is_empty()).then(|| {
        button(ButtonKind::Small, "All fire anyway", changed(proposal, |it| it.orders.extend_from_slice(shots)))
    });
    let lines: Vec<Block> = groups.into_iter().map(line).chain(join).collect();
    Vec::from_iter((!lines.is_empty()).then_some(Block::Group(Layout::Tight, lines)))
}
