//! Military Professionals: specialists, heroes and chains of command, played on the Tome's core.
//!
//! Each specialty has a module. This one only joins them to the [`Edition`] seams.

mod army;
mod command;
mod contact;
mod design;
mod kamikaze;
mod laborer;
mod marks;
mod mechanik;
mod medik;
mod ninja;
mod pilot;
mod salvage;
mod scout;
mod synthetik;
mod technik;
#[cfg(test)]
mod tests;

use super::Tome;
use super::attack::Attack;
use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::edition::Edition;
use super::inspect::Roster;
use super::profile::Profile;
use crate::kit::{Objections, Pausable, RulesetInfo};
use crate::model::{Field, Guide, Order, Piece, PieceId, PieceInfo, Role, Shape, SideId, Status};

pub(crate) const INFO: RulesetInfo = RulesetInfo {
    key: "professionals",
    name: "Military Professionals",
    about: "The Tome with a later edition's chapter of specialists: scouts, medix, ninjas, heroes and more.",
    armies: &[
        include_str!("professionals/armies/field-company.toml"),
        include_str!("professionals/armies/shadow-clan.toml"),
    ],
    marks: &[super::marks::MARKS, marks::MARKS],
    open: |settings| Tome::open(settings, &Professionals),
};

const SWITCHES: [(&str, &str, &str); 4] = [
    ("troop-ratios", "Troop ratios", "Each specialist needs so many plain troops beside him (Professionals 7.1.1)."),
    (
        scout::FROM_ANYWHERE,
        "Tags ignore range",
        "A scout's tag lets allies shoot from any distance (Professionals 7.2.2).",
    ),
    ("no-feats", "No Stupendous Feats", "Bans feats (Professionals 7.1.3)."),
    ("timmies", "Timmies", "Allows the Timmy, whom every soldier must attack on sight (Professionals 7.2.4)."),
];

struct Professionals;

impl Edition for Professionals {
    fn catalogue(&self) -> &'static str {
        include_str!("professionals/catalogue.toml")
    }

    fn switches(&self) -> Vec<Field> {
        let toggles = SWITCHES
            .iter()
            .map(|(key, label, help)| Field::toggle(key, *label, *key == scout::FROM_ANYWHERE).help(*help));
        std::iter::once(contact::switch()).chain(toggles).collect()
    }

    fn orders(&self) -> &'static [&'static [OrderKind]] {
        &[
            scout::ORDERS,
            medik::ORDERS,
            mechanik::ORDERS,
            salvage::ORDERS,
            technik::ORDERS,
            kamikaze::ORDERS,
            command::ORDERS,
        ]
    }

    fn fields(&self, profile: Profile<'_>) -> Vec<Field> {
        design::fields(profile)
    }

    fn price(&self, profile: Profile<'_>, listed: f64) -> f64 {
        design::price(profile, listed)
    }

    fn inspect(&self, roster: Roster<'_>, found: &mut Objections) {
        army::inspect(roster, found);
    }

    fn has_squads(&self, view: ReadContext<'_>) -> bool {
        contact::Organisation::of(view.rules) != contact::Organisation::Marauders
    }

    fn check(&self, act: OrderContext<'_>, found: &mut Objections) {
        medik::check(act, found);
        synthetik::check(act, found);
        laborer::check(act, found);
        pilot::check(act, found);
    }

    fn duties(&self, view: ReadContext<'_>, found: &mut Objections) {
        synthetik::duties(view, found);
        laborer::duties(view, found);
    }

    fn is_conscious(&self, trooper: &Piece) -> bool {
        medik::is_conscious(trooper)
    }

    fn adjust(&self, attack: &mut Attack<'_>) {
        scout::adjust(attack);
        ninja::adjust(attack);
    }

    fn check_attack(&self, attack: &Attack<'_>, found: &mut Objections) {
        scout::check_attack(attack, found);
        ninja::check_attack(attack, found);
        laborer::check_attack(attack, found);
        pilot::check_attack(attack, found);
        technik::check_attack(attack, found);
        design::check_attack(attack, found);
    }

    fn questions(&self, act: OrderContext<'_>) -> Vec<Field> {
        laborer::question(act).into_iter().chain(ninja::question(act)).collect()
    }

    fn fights_back(&self, view: ReadContext<'_>, trooper: &Piece, order: &Order) -> bool {
        laborer::may_harm(view.profile(trooper), order)
    }

    fn pace(&self, view: ReadContext<'_>, piece: &Piece) -> f64 {
        if contact::is_cut_off(view, piece) { 0.5 } else { 1.0 }
    }

    fn is_acrobat(&self, profile: Profile<'_>) -> bool {
        profile.has("spider-gymnastics")
    }

    fn leads_civilians(&self, profile: Profile<'_>) -> bool {
        profile.has(medik::SPECIALTY)
    }

    fn begin_turn(&self, play: &mut WriteContext<'_, '_>, side: SideId) -> Pausable {
        medik::begin_turn(play, side);
        synthetik::begin_turn(play, side);
        contact::begin_turn(play, side);
        Ok(())
    }

    fn after_move(&self, play: &mut WriteContext<'_, '_>, piece: PieceId) -> Pausable {
        synthetik::after_move(play, piece);
        Ok(())
    }

    fn settle(&self, play: &mut WriteContext<'_, '_>) -> Pausable {
        kamikaze::settle(play)?;
        medik::settle(play);
        Ok(())
    }

    fn describe(&self, view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
        design::describe(view, piece, info);
        medik::describe(view, piece, info);
        if piece.is_alive() {
            let others =
                [scout::describe, synthetik::describe, mechanik::describe, kamikaze::describe, ninja::describe];
            others.into_iter().for_each(|describe| describe(view, piece, info));
            contact::describe(view, piece, info);
        }
    }

    fn remind(&self, view: ReadContext<'_>, status: &mut Status) {
        [medik::remind, synthetik::remind, contact::remind, scout::remind].into_iter().for_each(|it| it(view, status));
    }
}

/// A line between two pieces, if both are on the table.
fn link(role: Role, from: &Piece, to: &Piece, label: impl Into<String>) -> Option<Guide> {
    Some(Guide::new(role, Shape::Arrow { from: from.at()?, to: to.at()? }, label))
}

/// Objects unless the actor has a specialty.
fn require(act: OrderContext<'_>, specialty: &str, rule: &str, found: &mut Objections) {
    found.when(!act.own().has(specialty), rule, || format!("it takes {}", specialty.replace('-', " ")));
}
