use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use text::Document;

use crate::model::{Army, Design, Item, Recruit, Settings};
use crate::referee::Referee;
use crate::rulesets::RULESETS;

/// Mends the first objection until there is none, and gives what was pressed.
fn mend_all(referee: &Referee, mut army: Army) -> Vec<String> {
    let mut labels = Vec::new();
    while let Some(objection) = referee.appraise(&army).unwrap().objections.first() {
        let mend = referee.mend(&army, objection).unwrap_or_else(|| panic!("{objection:?} of {army:?}"));
        labels.push(mend.label);
        army = mend.army;
        assert!(labels.len() < 30, "{labels:?}");
    }
    labels
}

#[test]
fn the_usual_slips_get_the_usual_remedies() {
    for (rules, units, remedies) in [
        ("tome", "{ name = 'Scout', unit = 'spaceman' }", &["Make Scout a squad of five"][..]),
        ("tome", "{ name = 'Scout', unit = 'spaceman', count = 4, squad = 'A' }", &["Give each Scout a CB"]),
        ("tome", "{ name = 'Scout', unit = 'spaceman', count = 7, squad = 'A' }", &["Split Scout into 2 squads"]),
        ("tome", "{ name = 'Van', unit = 'ground-small' }", &["Put a SpaceMan aboard Van"]),
        ("legowars", "{ name = 'Van', unit = 'small-vehicle' }", &["Put a SpaceDriver aboard Van"]),
        ("legowars", "{ unit = 'spaceman', count = 6, squad = 'A' }", &["Make A a squad of five"]),
        ("freeplay", "{ name = 'Orc', unit = 'figure', count = 9, cost = 15 }", &["Field only 6 × Orc"]),
    ] {
        let army =
            Army::parse(&Document::new("army", &format!("rules = '{rules}'\nlimit = 100\nunits = [{units}]"))).unwrap();
        assert_eq!(mend_all(&Referee::new(&army.settings()).unwrap(), army), remedies);
    }
}

#[test]
fn a_custom_unit_and_a_new_squad_are_legal_under_every_ruleset() {
    for info in RULESETS {
        let referee = Referee::new(&Settings::new(info.key)).unwrap();
        let designs = [&referee.catalogue().custom, &referee.catalogue().starter];
        let units = designs.map(|design| Recruit::new(design.unit.title(), design.clone())).into();
        let army = referee.with_squad(&Army { units, ..Army::new("Ours", info.key) }, 1);
        assert_eq!((referee.appraise(&army).unwrap().objections, army.units[1].count), (vec![], 5), "{}", info.key);
        assert!(referee.recruit(&Default::default(), "Rex", None, designs[0].clone()).unwrap().footprint.is_some());
    }
}

#[test]
fn any_army_can_be_mended_until_it_is_legal() {
    let mut random = ChaCha8Rng::seed_from_u64(20);
    for info in RULESETS {
        let referee = Referee::new(&Settings::new(info.key)).unwrap();
        let catalogue = referee.catalogue();
        for _ in 0..12 {
            let mut army = Army { limit: Some(200.0), ..Army::new("Ours", info.key) };
            for name in ["A", "B", "C"] {
                let mut design = Design::new(&catalogue.units.choose(&mut random).unwrap().key, &[]);
                let count = random.random_range(0..3);
                design.items = catalogue.items.sample(&mut random, count).map(|item| Item::new(&item.key)).collect();
                let squad = random.random_bool(0.4).then(|| "Alpha".to_owned());
                army.units.push(Recruit { count: random.random_range(1..7), squad, ..Recruit::new(name, design) });
            }
            mend_all(&referee, army);
        }
    }
}
