use text::Document;

use crate::model::{Army, Kind};
use crate::testing::{Bench, examples};

#[test]
fn every_unit_weapon_and_name_takes_the_field_whatever_the_battles_unit() {
    let bench = Bench::new("freeplay", "switch units centimetres\nside Red army generator.json");
    let names: Vec<&str> = bench.game.pieces().map(|piece| piece.name.as_str()).collect();
    assert_eq!(names, ["Hunter 1", "Hunter 2", "Hunter 3", "Doctor Zoë", "T-Rex", "Jeep 1", "Jeep 2"]);
    let stats =
        |name| bench.piece_info(name).stats.iter().map(|(key, value)| format!("{key} {value}")).collect::<Vec<_>>();
    assert_eq!(
        stats("Hunter 1")[..4],
        [
            "Move 12.7 cm",
            "Armor 4",
            "Elephant gun 25.4 cm, 3+ on 1d6, damage 1d6+1",
            "Explosive 7.6 cm, 2+ on 1d6, damage 1d10"
        ]
    );
    assert_eq!(stats("T-Rex")[1..4], ["Armor 2d10", "Hit points 6", "Bite 2.5 cm, 3+ on 1d10, damage 2d10"]);
    let [doctor, rex, jeep] = ["Doctor Zoë", "T-Rex", "Jeep 1"].map(|name| bench.piece(name));
    assert_eq!((doctor.cost, rex.cost, jeep.kind, jeep.squad.as_deref()), (3.5, 12.5, Kind::Vehicle, Some("Squad 2")));
}

#[test]
fn what_has_no_stat_is_noted_and_survives_being_saved() {
    let army = Army::parse(&Document::read(&examples().join("generator.json")).unwrap()).unwrap();
    assert_eq!(
        army.all_notes(),
        [
            "Lost World: Eggs hatch on a 6.",
            "Hunter: Explosive: damage 1d10 Explosion, 2 of them",
            "Doctor Zoë: Medik (Patches up the fallen.); Fire (d6)",
            "T-Rex: Cannot see what stands still; Number one; Power 6; Deflection; Light Armor (size 1, Thick hide)",
            "Jeep: Move fast",
        ]
    );
    assert_eq!(Army::parse(&Document::new("saved", &army.to_toml())), Ok(army));
}

#[test]
fn other_json_and_other_rules_are_refused_by_name() {
    let read = |text| Army::parse(&Document::new("army.json", text)).unwrap_err().to_string();
    assert!(read("{\n\"squads\": [").starts_with("army.json, line 2: this is not whole JSON"));
    assert!(read("{\"army\": 1}").contains("no \"squads\""));
    assert!(Bench::new("tome", "").refusal("side Red army generator.json").contains("is a freeplay army"));
}
