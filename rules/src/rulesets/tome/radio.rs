//! The Tome's own squads, which need a CB to keep moving (T-2.5, T-2.7).

use tabletop::Inches;

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::display::badge;
use super::edition::Edition;
use super::inspect::Roster;
use super::marks::RADIO_LOST;
use super::verb::Verb;
use crate::kit::{Objections, OrderTables, Pausable};
use crate::model::{Event, Guide, Phrase, Piece, PieceId, PieceInfo, Role, SideId, Status, Tone};

/// T-2.6, T-2.7: how near squadmates deploy, and how near a squad must be to share another's CB.
pub(super) const SQUAD_SPACING: Inches = Inches(3.0);

/// The edition that is the Tome as printed.
pub(super) struct Radios;

impl<'a> ReadContext<'a> {
    /// The living members of a trooper's squad.
    pub(super) fn squad(self, member: &'a Piece) -> impl Iterator<Item = &'a Piece> {
        self.game.squad_of(member).filter(|mate| mate.is_alive())
    }

    /// One living member of each squad of a side.
    pub(super) fn squads(self, side: SideId) -> Vec<&'a Piece> {
        let members = self.troopers().filter(|piece| piece.side == Some(side) && piece.squad.is_some());
        let mut seen = std::collections::BTreeSet::new();
        members.filter(|member| seen.insert(&member.squad)).collect()
    }

    pub(super) fn squad_has_radio(self, member: &'a Piece) -> bool {
        self.squad(member).any(|mate| self.profile(mate).has_radio() && self.rules.edition.is_conscious(mate))
    }
}

/// A squad's name as a part of a phrase.
pub(super) fn squad_name(member: &Piece) -> String {
    member.squad.as_ref().map_or_else(|| member.id.to_string(), |squad| format!("Squad {}", Phrase::escape(squad)))
}

/// Whether a trooper's squad has no CB, and if so whether this is a turn in which it stays put.
fn is_stalled(view: ReadContext<'_>, member: &Piece) -> Option<bool> {
    let since = member.marks.get(&RADIO_LOST)?;
    if view.squad_has_radio(member) {
        return None;
    }
    Some(view.game.turn().round.saturating_sub(since).is_multiple_of(2))
}

impl Edition for Radios {
    fn orders(&self) -> &'static [&'static [OrderKind]] {
        &[super::debris::REBUILDING]
    }

    fn inspect(&self, roster: Roster<'_>, found: &mut Objections) {
        roster.check_squads("T-2.5", |_| false, found);
    }

    fn check(&self, act: OrderContext<'_>, found: &mut Objections) {
        let is_stalled = act.verb == Verb::Move && is_stalled(act.view, act.actor) == Some(true);
        found.when(is_stalled, "T-2.7", || "with no CB, its squad moves every other turn");
    }

    fn begin_turn(&self, play: &mut WriteContext<'_, '_>, side: SideId) -> Pausable {
        let game = play.game.clone();
        let view = play.rules.view(&game);
        for first in view.squads(side) {
            let since =
                (!view.squad_has_radio(first)).then(|| first.marks.get(&RADIO_LOST).unwrap_or(game.turn().round));
            view.squad(first).for_each(|member| play.mark(member.id, &RADIO_LOST, since));
        }
        Ok(())
    }

    fn after_move(&self, play: &mut WriteContext<'_, '_>, piece: PieceId) -> Pausable {
        let game = play.game.clone();
        let view = play.rules.view(&game);
        let is_cut_off = |mover: &&Piece| mover.is_alive() && mover.squad.is_some() && !view.squad_has_radio(mover);
        let Some(mover) = game.piece(piece).filter(is_cut_off) else { return Ok(()) };
        let mut near =
            view.troopers().filter(|other| other.side == mover.side && view.is_within(mover, other, SQUAD_SPACING));
        if let Some(host) = near.find(|other| other.squad.is_some() && view.squad_has_radio(other)) {
            play.say(format!("{} joins {}.", squad_name(mover), squad_name(host)));
            for member in view.squad(mover) {
                play.emit(Event::Assigned { piece: member.id, side: host.side, squad: host.squad.clone() });
                play.mark(member.id, &RADIO_LOST, None);
            }
        }
        Ok(())
    }

    fn describe(&self, view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
        if piece.is_alive() && is_stalled(view, piece).is_some() {
            info.badges.push(badge("no CB", Tone::Bad));
            info.guides
                .extend(piece.at().map(|at| Guide::ring(Role::Link, at, SQUAD_SPACING, "joins a squad with a CB")));
        }
    }

    fn remind(&self, view: ReadContext<'_>, status: &mut Status) {
        for first in view.game.turn().side.map(|side| view.squads(side)).unwrap_or_default() {
            if let Some(is_stalled) = is_stalled(view, first) {
                let when = if is_stalled { "cannot move this turn" } else { "cannot move next turn" };
                status.reminders.push(format!("{} has no CB and {when}", squad_name(first)).into());
            }
        }
    }
}
