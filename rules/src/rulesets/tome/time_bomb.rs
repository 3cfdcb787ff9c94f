//! Time bombs. One that is set is a piece aboard whatever it is stuck to, and so travels with it.

use serde::{Deserialize, Serialize};
use text::Key;

use super::attack::Attack;
use super::blast::Blast;
use super::context::{ReadContext, WriteContext};
use super::marks::FUSE;
use super::option_key;
use crate::kit::{Objections, Pausable};
use crate::model::{Card, Choice, Event, Field, Guide, Input, Item, Kind, Note, Piece, PieceId, Role, SideId, Status};

const ARMOR: &str = "armor";
const HEAD: &str = "head";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fuse {
    setter: PieceId,
    side: Option<SideId>,
    /// It goes off as its side's turn of this round ends.
    round: u32,
    /// On a trooper: his armor, his head, or a weapon's key.
    spot: Key,
}

pub(super) fn is_stuck(piece: &Piece) -> bool {
    piece.kind == Kind::Object && piece.marks.get(&FUSE).is_some()
}

/// T-3.9: where one can be stuck on the attack's victim.
fn spots(attack: &Attack<'_>) -> Vec<Choice> {
    let Some(victim) = attack.victim.filter(|victim| victim.kind == Kind::Figure) else { return Vec::new() };
    let profile = attack.act.profile(victim);
    let head = (!profile.has_helmet()).then(|| Choice::new(HEAD, "Head"));
    let weapons = profile.arms().map(|arm| Choice::new(arm.key, arm.name()));
    let mut spots: Vec<Choice> = head.into_iter().chain([Choice::new(ARMOR, "Armor")]).chain(weapons).collect();
    spots.dedup();
    spots
}

fn spot(attack: &Attack<'_>) -> Key {
    attack
        .act
        .choice(option_key::STICK_TO)
        .or_else(|| spots(attack).into_iter().next().map(|spot| spot.key))
        .unwrap_or_default()
}

pub(super) fn check(attack: &Attack<'_>, found: &mut Objections) {
    let (spots, spot) = (spots(attack), spot(attack));
    let is_barred = !spots.is_empty() && spots.iter().all(|known| known.key != spot);
    found.when(is_barred, "T-3.9", || {
        if spot == HEAD { "he wears a helmet" } else { "stick it to his armor or a weapon" }
    });
}

pub(super) fn preview(attack: &Attack<'_>, card: &mut Card) {
    let (tome, spots) = (attack.act.rules, spots(attack));
    card.guides.extend(Blast::new(attack.span.to, attack.hit.damage.dice, None).guides(tome));
    card.fields.extend(
        (!spots.is_empty())
            .then(|| Field::new(option_key::STICK_TO, "Stick it to", Input::Choice(spots), spot(attack))),
    );
    let mut note =
        Note::from(format!("It goes off as this side's turn of round {} ends", attack.act.game.turn().round + 2));
    if attack.victim.is_some_and(|victim| victim.kind != Kind::Building) {
        note = note.with_chance(tome.lethality(attack.hit.damage, attack.defence()), "to kill its bearer");
    }
    card.notes.push(note);
}

/// T-3.8: the bomb rides on what it is stuck to, and goes off two rounds later.
pub(super) fn stick(attack: &Attack<'_>, item: Item, play: &mut WriteContext<'_, '_>) {
    let (setter, round) = (attack.act.actor, attack.act.game.turn().round + 2);
    let bomb = play.strew(item, Some(attack.span.to));
    if let Some(victim) = attack.victim {
        play.emit(Event::Boarded { piece: bomb, carrier: Some(victim.id) });
    }
    play.mark(bomb, &FUSE, Some(Fuse { setter: setter.id, side: setter.side, round, spot: spot(attack) }));
    play.say(format!("{bomb} is stuck fast, and goes off in round {round}."));
}

/// Moves the bombs that are stuck to one of a piece's things, as that thing goes `to` another piece.
pub(super) fn pass_on(play: &mut WriteContext<'_, '_>, from: PieceId, thing: &str, to: PieceId) {
    for bomb in stuck_to(play.view(), from, thing) {
        play.emit(Event::Boarded { piece: bomb, carrier: Some(to) });
    }
}

fn stuck_to(view: ReadContext<'_>, bearer: PieceId, thing: &str) -> Vec<PieceId> {
    let is_there = |bomb: &&Piece| bomb.marks.get(&FUSE).is_some_and(|fuse| fuse.spot == thing);
    view.game.aboard(bearer).filter(is_there).map(|bomb| bomb.id).collect()
}

pub(super) fn on_armor(view: ReadContext<'_>, trooper: PieceId) -> Vec<PieceId> {
    stuck_to(view, trooper, ARMOR)
}

/// Sets off the bombs that are due as `side`'s turn ends, and those of sides that have no turn any more.
pub(super) fn tick(play: &mut WriteContext<'_, '_>, side: SideId) -> Pausable {
    let game = play.game.clone();
    let fighting = play.view().fighting_sides();
    for (id, fuse) in game.pieces().filter_map(|bomb| Some((bomb.id, bomb.marks.get(&FUSE)?))) {
        let is_its_turn = fuse.side.is_none_or(|setter| setter == side || !fighting.contains(&setter));
        let due = play.game.piece(id).filter(|bomb| is_its_turn && bomb.is_alive() && fuse.round <= game.turn().round);
        if let Some(bomb) = due.cloned() {
            let bearer = play.view().carrier(&bomb).and_then(|bearer| Some((bearer.id.into(), bearer.at()?)));
            let wall = game.terrain().iter().find_map(|(&id, terrain)| {
                bomb.at().filter(|&at| terrain.outline.nearest(at).distance(at).0 < 0.01).map(|at| (id.into(), at))
            });
            play.destroy(&bomb, Some(fuse.setter));
            play.pending.back_mut().into_iter().for_each(|blast| blast.direct = bearer.or(wall));
            play.set_off_blasts()?;
        }
    }
    Ok(())
}

/// The round in which a bomb goes off.
pub(super) fn due(bomb: &Piece) -> Option<u32> {
    bomb.marks.get(&FUSE).map(|fuse| fuse.round)
}

pub(super) fn remind(view: ReadContext<'_>, status: &mut Status) {
    for (bomb, fuse) in view.living().filter_map(|bomb| Some((bomb, bomb.marks.get(&FUSE)?))) {
        let bearer = bomb.aboard.map(|bearer| format!(" on {bearer}")).unwrap_or_default();
        let is_now = fuse.round <= view.game.turn().round && fuse.side == view.game.turn().side;
        let when = if is_now { "as this turn ends".to_owned() } else { format!("in round {}", fuse.round) };
        status.reminders.push(format!("{}{bearer} goes off {when}", bomb.id).into());
        let blast =
            view.loose_explosive(bomb).zip(view.position(bomb)).map(|(arm, at)| Blast::new(at, arm.damage, None));
        let outermost = blast.and_then(|blast| blast.guides(view.rules).pop());
        status.guides.extend(outermost.map(|ring| Guide::new(Role::Warning, ring.shape, when)));
    }
}
