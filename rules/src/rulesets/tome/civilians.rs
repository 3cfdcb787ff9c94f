//! Normal People, and the devices that command them (T-4.7).

use tabletop::Inches;

use super::context::{ReadContext, WriteContext};
use super::marks::OWN_SIDE;
use super::profile::Profile;
use crate::kit::OrderTables;
use crate::model::{Event, Piece};

pub(super) const COMMAND_RANGE: Inches = Inches(5.0);

pub(super) fn has_device(profile: Profile<'_>) -> bool {
    profile.carries("brain-control-device")
}

pub(super) fn is_commanded(piece: &Piece) -> bool {
    !piece.marks.get(&OWN_SIDE).is_empty()
}

fn masters<'a>(view: ReadContext<'a>, person: &'a Piece, commands: impl Fn(Profile<'a>) -> bool) -> Vec<&'a Piece> {
    let others = view.troopers().filter(|other| other.id != person.id && commands(view.profile(other)));
    let awake = others.filter(|master| view.rules.edition.is_conscious(master));
    awake.filter(|master| view.is_within(person, master, COMMAND_RANGE)).collect()
}

/// Sees who commands each civilian, as a Movement phase ends.
pub(super) fn command_civilians(play: &mut WriteContext<'_, '_>) {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    for person in view.troopers().filter(|person| view.profile(person).unit.civilian) {
        let devices = masters(view, person, has_device);
        if let [first, _, ..] = devices.as_slice() {
            play.say(format!("{} is torn between two brain control devices.", person.id));
            play.kill(person.id, Some(first.id));
            continue;
        }
        let leaders = masters(view, person, |profile| view.rules.edition.leads_civilians(profile));
        let master = devices.first().or(leaders.first());
        let own = person.marks.get(&OWN_SIDE).first().copied().unwrap_or(person.side);
        let side = master.map_or(own, |master| master.side);
        play.mark(person.id, &OWN_SIDE, master.map(|_| own).into_iter().collect());
        if side != person.side {
            play.emit(Event::Assigned { piece: person.id, side, squad: None });
            play.say(
                master.map_or(format!("{} is free again.", person.id), |it| format!("{} obeys {}.", person.id, it.id)),
            );
        }
    }
}
