//! One test or more for each rule and each worked case, named by its id.

mod armies;
mod attacks;
mod buildings;
mod moving;
mod solids;
mod staff;
mod turns;
mod vehicles;

use text::Document;

use crate::model::{Appraisal, Army, Design, Item, OddsRequest, Quote, Settings, SideId};
use crate::referee::Referee;
use crate::testing::Bench;

/// A legal squad, as entries of an army file's `units`.
const SQUAD: &str = r#"{ name = "Man", unit = "spaceman", count = 5, squad = "Alpha" }"#;

fn army(heading: &str, units: &str) -> Army {
    Army::parse(&Document::new("army", &format!("rules = \"legowars\"\n{heading}\nunits = [{units}]"))).unwrap()
}

fn appraise(heading: &str, units: &str) -> Appraisal {
    let army = army(heading, units);
    Referee::new(&army.settings()).unwrap().appraise(&army).unwrap()
}

fn cost(units: &str) -> f64 {
    appraise("", units).cost.number()
}

/// The ids of the building rules that these units break.
fn broken(units: &str) -> Vec<String> {
    appraise("", units).objections.into_iter().map(|objection| objection.rule).collect()
}

/// A vehicle named Car and its driver, as entries.
fn driven(unit: &str, rest: &str) -> String {
    format!(r#"{{ name = "Car", unit = "{unit}", {rest} }}, {{ unit = "space-driver", aboard = "Car" }}"#)
}

/// A squad of which one member has these items.
fn squad_with(items: &str) -> String {
    format!(
        r#"{{ unit = "spaceman", count = 4, squad = "A" }}, {{ unit = "spaceman", squad = "A", items = [{items}] }}"#
    )
}

/// The lines that add a vehicle and its driver. `rest` may give its items and place.
fn vehicle(name: &str, unit: &str, side: &str, rest: &str) -> String {
    format!(
        "spawn {name} as {unit} for {side} {rest}\nspawn {name}man as space-driver for {side}\nboard {name}man {name}\n"
    )
}

/// Red and Blue before the battle, each with a man off the table so that a death does not end it.
fn deploying(setup: &str) -> Bench {
    let reserves = "spawn Red Reserve as spaceman\nspawn Blue Reserve as spaceman for Blue";
    Bench::new("legowars", &format!("side Red\nside Blue\n{reserves}\n{setup}"))
}

/// The first movement phase, led by Red.
fn moving(setup: &str) -> Bench {
    deploying(&format!("{setup}\nstart dice 6 1"))
}

fn firing(setup: &str) -> Bench {
    deploying(&format!("{setup}\nstart dice 6 1\nend phase"))
}

/// The fire phase, with Ann holding `weapon` at 0,0 and Bob `distance` away wearing `gear`.
fn duel(weapon: &str, distance: f64, gear: &str) -> Bench {
    firing(&format!(
        "spawn Ann as spaceman with {weapon} at 0,0\nspawn Bob as spaceman for Blue with {gear} at {distance},0"
    ))
}

fn quote(attacker: &str, weapon: &str, target: &str, gear: &[&str], distance: f64) -> Quote {
    let mut keys = weapon.split('+');
    let weapon = Item::new(keys.next().unwrap());
    let attacker =
        Design { items: vec![Item { with: keys.map(Into::into).collect(), ..weapon }], ..Design::new(attacker, &[]) };
    let query = OddsRequest {
        attacker: Some(attacker),
        target: Design::new(target, gear),
        distance: tabletop::Inches(distance),
        cover: true,
        blast: None,
    };
    Referee::new(&Settings::new("legowars")).unwrap().quote(&query).unwrap()
}

impl Bench {
    /// The ids of the rules that a line's first order breaks.
    #[track_caller]
    fn breaks(&self, line: &str) -> Vec<String> {
        self.card(line).objections.into_iter().map(|objection| objection.rule).collect()
    }

    #[track_caller]
    fn allows(&self, line: &str) -> bool {
        self.breaks(line).is_empty()
    }

    #[track_caller]
    fn to_hit(&self, line: &str) -> String {
        self.card(line).preview.unwrap().odds.unwrap().hit.to_string()
    }

    /// The hit or structure points that a piece has left.
    #[track_caller]
    fn left(&self, name: &str) -> i32 {
        self.piece_info(name).stats[0].1.split(' ').next().unwrap().parse().unwrap()
    }

    #[track_caller]
    fn speed(&self, name: &str) -> f64 {
        self.piece_info(name).move_left.unwrap().0
    }

    fn wears(&self, name: &str, badge: &str) -> bool {
        self.piece_info(name).badges.iter().any(|worn| worn.text == badge)
    }

    /// The round, the phase and the side to act.
    fn go(&self) -> String {
        let turn = self.game.turn();
        format!("{} {} {}", turn.round, turn.phase.name(), self.game.side(turn.side.unwrap()).unwrap().name)
    }

    fn enlist(&mut self, side: u8, units: &str) -> &mut Self {
        let events = self.referee.muster(&self.game, SideId(side), &army("", units)).unwrap();
        self.game.extend(&events);
        self
    }
}
