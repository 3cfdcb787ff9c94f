//! Marauders, Squads and Battalions: who is in contact with the army (P-12.1 to P-12.7).

use strum::{EnumString, VariantNames};
use tabletop::Inches;
use text::Key;

use super::marks::CUT_OFF;
use super::{command, kamikaze, link};
use crate::kit::OrderTables;
use crate::kit::Sight;
use crate::model::{Field, Guide, Input, Kind, Piece, PieceInfo, Role, SideId, Status, Tone};
use crate::rulesets::tome::Tome;
use crate::rulesets::tome::context::{ReadContext, WriteContext};
use crate::rulesets::tome::display::badge;
use crate::rulesets::tome::radio::squad_name;

pub(super) const SWITCH: &str = "organisation";
/// P-12.5: how far a shout links two squads.
const SHOUTING: Inches = Inches(8.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Organisation {
    Marauders,
    Squads,
    Battalions,
}

impl Organisation {
    pub(super) fn named(typed: Option<&str>) -> Self {
        typed.and_then(|typed| Key::new(typed).parse().ok()).unwrap_or(Self::Marauders)
    }

    pub(super) fn of(tome: &Tome) -> Self {
        Self::named(tome.switches.get(SWITCH).map(String::as_str))
    }
}

pub(super) fn switch() -> Field {
    Field::new(SWITCH, "Organisation", Input::one_of(Organisation::VARIANTS), "marauders").help(
        "Marauders act freely; Squads need radios; Battalions also need a chain of command (Professionals 7.3.1).",
    )
}

pub(super) fn is_cut_off(view: ReadContext<'_>, piece: &Piece) -> bool {
    piece.marks.get(&CUT_OFF) && Organisation::of(view.rules) != Organisation::Marauders
}

/// A squad, or a soldier who stands alone.
struct Group<'a> {
    members: Vec<&'a Piece>,
    has_radio: bool,
    /// How far it makes itself heard.
    earshot: Inches,
    /// It signals to whoever sees it.
    has_banner: bool,
}

impl<'a> Group<'a> {
    fn of(view: ReadContext<'a>, member: &'a Piece) -> Self {
        let members: Vec<&Piece> = view.squad(member).collect();
        let signals =
            || members.iter().flat_map(|it| view.profile(it).gear()).map(|(_, gear)| gear).filter(|it| it.signals);
        // P-12.3: vehicles, computer banks and emplacements have radios built in.
        let is_wired = |it: &&Piece| {
            let is_in_vehicle = view.carrier(it).is_some_and(|carrier| view.is_vehicle(carrier));
            let is_post = |post: &Piece| view.banks(post) > 0 || view.profile(post).arms().next().is_some();
            is_in_vehicle
                || view
                    .game
                    .buildings()
                    .any(|post| view.are_allies(it, post) && is_post(post) && view.touches(it, post.id))
        };
        Self {
            has_radio: members.iter().any(|it| view.profile(it).has_radio() || is_wired(it)),
            earshot: signals().map(|gear| Inches(gear.range)).fold(SHOUTING, Inches::max),
            has_banner: signals().any(|gear| gear.range == 0.0),
            members,
        }
    }

    /// P-12.5: whether two groups can talk without radios.
    fn hails(&self, view: ReadContext<'a>, other: &Self) -> bool {
        let (earshot, has_banner) = (self.earshot.max(other.earshot), self.has_banner || other.has_banner);
        let reaches = |a: &'a Piece, b: &Piece| {
            view.is_within(a, b, earshot) || (has_banner && view.space().sight_between(a, b) != Sight::Blocked)
        };
        self.members.iter().any(|a| other.members.iter().any(|b| reaches(a, b)))
    }

    fn holds(&self, piece: &Piece) -> bool {
        self.members.iter().any(|member| member.id == piece.id)
    }
}

/// A side's groups. Kamikazes and civilians belong to none.
fn groups(view: ReadContext<'_>, side: SideId) -> Vec<Group<'_>> {
    let is_alone = |it: &&Piece| {
        let profile = view.profile(it);
        it.side == Some(side) && it.squad.is_none() && !profile.has(kamikaze::SPECIALTY) && !profile.unit.civilian
    };
    view.squads(side).into_iter().chain(view.troopers().filter(is_alone)).map(|first| Group::of(view, first)).collect()
}

/// Which groups are in contact: those that are so by themselves, and then whoever is linked to one that is.
fn in_contact<'a>(view: ReadContext<'a>, groups: &[Group<'a>]) -> Vec<bool> {
    let has_chain = Organisation::of(view.rules) == Organisation::Battalions;
    let superiors: Vec<_> = groups.iter().map(|group| command::commander(view, group.members[0])).collect();
    let is_source =
        |(group, superior): (&Group<'_>, &Option<&Piece>)| if has_chain { superior.is_none() } else { group.has_radio };
    let mut reached: Vec<bool> = groups.iter().zip(&superiors).map(is_source).collect();
    let mut fresh: Vec<usize> = (0..groups.len()).filter(|&place| reached[place]).collect();
    while let Some(source) = fresh.pop().map(|place| &groups[place]) {
        for (place, group) in groups.iter().enumerate() {
            let may_listen = !reached[place] && (!has_chain || superiors[place].is_some_and(|it| source.holds(it)));
            if may_listen && ((group.has_radio && source.has_radio) || source.hails(view, group)) {
                reached[place] = true;
                fresh.push(place);
            }
        }
    }
    reached
}

/// P-12.4, P-12.6: contact is tested as a side's turn begins.
pub(super) fn begin_turn(play: &mut WriteContext<'_, '_>, side: SideId) {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    if Organisation::of(view.rules) != Organisation::Marauders {
        let groups = groups(view, side);
        for (group, is_reached) in groups.iter().zip(in_contact(view, &groups)) {
            group.members.iter().for_each(|member| play.mark(member.id, &CUT_OFF, !is_reached));
        }
    }
}

pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    let organisation = Organisation::of(view.rules);
    if organisation == Organisation::Marauders || piece.kind != Kind::Figure {
        return;
    }
    let earshot = Group::of(view, piece).earshot;
    let label = if earshot > SHOUTING { "bugle range" } else { "shouting range" };
    info.guides.extend(piece.at().map(|at| Guide::ring(Role::Link, at, earshot, label)));
    info.badges.extend(is_cut_off(view, piece).then(|| badge("out of contact", Tone::Bad)));
    if organisation == Organisation::Battalions
        && let Some(commander) = command::commander(view, piece)
    {
        info.stats.push(("Commander".to_owned(), commander.name.clone()));
        info.guides.extend(link(if commander.is_alive() { Role::Link } else { Role::Warning }, commander, piece, ""));
    }
}

pub(super) fn remind(view: ReadContext<'_>, status: &mut Status) {
    let organisation = Organisation::of(view.rules);
    let side = if organisation == Organisation::Marauders { None } else { view.game.turn().side };
    for first in side.into_iter().flat_map(|side| groups(view, side)).map(|group| group.members[0]) {
        if is_cut_off(view, first) {
            let duty = match (organisation, command::last_order(view, first)) {
                (Organisation::Squads, _) => "finishes what is obvious, or digs in".to_owned(),
                (_, None) => "keeps to its last order".to_owned(),
                (_, Some(order)) => format!("keeps to its last order: {order}"),
            };
            status.reminders.push(format!("{} is out of contact: half speed, and {duty}", squad_name(first)).into());
        }
    }
}
