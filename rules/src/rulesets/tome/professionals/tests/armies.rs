use super::*;
use crate::model::{Army, Listing, Settings};
use crate::referee::Referee;

const TYPES: [&str; 12] = [
    "amazon",
    "scout",
    "synthetik",
    "laborer",
    "pilot",
    "mechanik",
    "medik",
    "technik",
    "kamikaze",
    "ninja",
    "hero",
    "champion",
];

/// The rules broken under troop ratios by so many of each type, as in `trooper 5, hero 1`.
fn ratios(counts: &str) -> String {
    let unit = |entry: &str| {
        let (unit, count) = entry.split_once(' ').unwrap();
        let kit = match unit {
            "mechanik" => "'tool'",
            "technik" => "'spray-can'",
            "medik" => "'medikit'",
            _ => "",
        };
        format!("{{name='{unit}', unit='{unit}', count={count}, items=[{kit}]}}")
    };
    RULES.army_faults(&counts.split(", ").map(unit).collect::<Vec<_>>().join(", "), "[switches]\ntroop-ratios = 'on'")
}

#[test]
fn the_ready_made_armies_are_legal_as_marauders_and_as_squads() {
    let armies = Army::ready_made("professionals");
    assert_eq!(armies.len(), 2);
    for (mut army, mode) in armies.iter().flat_map(|army| ["marauders", "squads"].map(|mode| (army.clone(), mode))) {
        army.switches.insert("organisation".into(), mode.into());
        let appraisal = Referee::new(&army.settings()).unwrap().appraise(&army).unwrap();
        assert_eq!(appraisal.objections, [], "{}", army.name);
        assert!(
            appraisal.cost.number() >= 0.85 * army.limit.unwrap(),
            "{} costs {}",
            army.name,
            appraisal.cost.number()
        );
    }
}

#[test]
fn p_1_1_p_1_2_a_trooper_is_a_spaceman_and_fights_by_the_tome() {
    let referee = RULES.referee();
    let named = |typed| Listing::find(&referee.catalogue().units, "unit", typed).unwrap().key.to_string();
    assert_eq!(["spaceman", "Civilian", "Driver"].map(named), ["trooper", "normal-person", "pilot"]);
    assert_eq!((RULES.cost("spaceman"), RULES.summary("trooper")), (5.0, Rules("tome").summary("spaceman")));
    assert_eq!(RULES.quote("trooper impact-rifle", "trooper cover", 9.0), "1/3 5/18");
}

#[test]
fn p_1_3_helmets_epaulets_and_capes_are_ornaments() {
    assert_eq!(RULES.cost("trooper visored-helmet powered-epaulets cape"), 5.0);
    assert_eq!(RULES.quote("trooper cutlass visored-helmet powered-epaulets", "trooper cape", 1.0), "5/6 5/36");
}

#[test]
fn p_1_7_any_type_may_use_any_weapon() {
    assert_eq!(RULES.faults("amazon death-gun"), "");
    assert_eq!(RULES.quote("medik bow", "trooper", 5.0), "5/6 0/1");
}

#[test]
fn p_1_10_every_stat_and_ability_is_on_the_sheet() {
    let fight = RULES.duel("", "as ninja", 9.0);
    assert_eq!(
        ["Type", "Specialties", "Armor up close"].map(|it| fight.stat("Bob", it)),
        ["Ninja", "No Ranged Weapons, Stealth, Spider Gymnastics", "3d6+2"]
    );
}

#[test]
fn p_2_1_the_printed_types() {
    assert_eq!(TYPES.map(|unit| RULES.cost(unit)), [6, 8, 8, 4, 6, 7, 7, 6, 5, 20, 12, 25].map(f64::from));
    let stats =
        TYPES.map(|unit| RULES.summary(unit).replace("Move ", "").replace(", Armor", "").replace(", Skill", ""));
    let printed = "7 1d6+1 1d6|12 1d6 1d6-1|7 1d6+2 1d10|6 1d6-1 1d6-1|5 1d6-1 1d6+2|5 5 1d6|4 6 1d6|5 5 1d6|8 1d6-1 1d6|10 1d6+2 3d6+2|5 1d10+4 1d10+2|10 2d10+1 1d10+2";
    assert_eq!(stats.join("|"), printed);
}

#[test]
fn p_2_2_w_p1_the_needs_of_specialists_add_up() {
    assert_eq!([ratios("synthetik 2, trooper 6, amazon 4"), ratios("synthetik 2, trooper 9")], ["", "P-2.2"]);
    let all = "synthetik 1, medik 1, kamikaze 1, ninja 1, hero 1";
    assert_eq!([33, 32].map(|count| ratios(&format!("{all}, trooper {count}"))), ["", "P-2.2"]);
    assert_eq!(RULES.army_faults("{name='Hero', unit='hero'}", ""), "");
}

#[test]
fn p_2_3_mechanix_technix_and_champions_are_capped() {
    assert_eq!(["mechanik 1", "technik 1, laborer 2", "champion 2"].map(ratios), ["P-2.3"; 3]);
    assert_eq!(ratios("technik 1, laborer 4, kamikaze 1, champion 1"), "");
}

#[test]
fn p_2_4_rank() {
    let answers = |junior: &str, senior: &str| {
        let units = format!(
            "{{name='A', unit='{junior}', commander='B', squad='S', count=3, items=['cb']}}, {{name='B', unit='{senior}'}}"
        );
        !RULES.army_faults(&units, "[switches]\norganisation = 'battalions'").contains("P-2.4")
    };
    let ladder = ["synthetik", "trooper", "mechanik", "technik", "kamikaze", "ninja", "medik", "hero", "champion"];
    for (junior, senior) in ladder.iter().zip(&ladder[1..]) {
        assert!(
            answers(junior, senior) && (*senior == "kamikaze" || !answers(senior, junior)),
            "{junior} under {senior}"
        );
    }
}

#[test]
fn p_2_5_bare_heads_take_time_bombs() {
    let takes = |unit: &str| {
        RULES.duel("with time-bomb", &format!("as {unit}"), 1.0).attempt("Ann sticks Bob stick-to=head").is_ok()
    };
    let helmeted: Vec<&str> = TYPES.into_iter().chain(["trooper"]).filter(|unit| !takes(unit)).collect();
    assert_eq!(helmeted, ["synthetik", "hero", "champion", "trooper"]);
}

#[test]
fn p_4_1_p_4_4_w_p9_the_formula() {
    let house_rules: String = TYPES.iter().map(|unit| format!("[units.{unit}]\ndesigned = true\n")).collect();
    let mut settings = Settings::new("professionals");
    settings.house_rules.push(&house_rules);
    let referee = Referee::new(&settings).unwrap();
    assert_eq!(
        TYPES.map(|unit| referee.price(&design(unit)).unwrap().each.number()),
        [7, 8, 9, 3, 5, 7, 7, 6, 5, 19, 13, 36].map(f64::from)
    );
    assert_eq!(
        ["move=6", "armor=1d6", "power=2", "move=15 power=0", "cc-bonus=-1"]
            .map(|it| RULES.cost(&format!("trooper {it}"))),
        [6.0, 4.0, 8.0, 5.0, 4.0]
    );
}

#[test]
fn p_4_2_p_4_3_the_least_costs() {
    assert_eq!(
        ["move=1 armor=1 gyro-pistol", "feats=2", "feats=1 move=25"].map(|it| RULES.cost(&format!("trooper {it}"))),
        [4.0, 24.0, 18.0]
    );
}

#[test]
fn p_4_5_players_invent_types_and_specialties() {
    let mut fight = RULES.deployed("");
    fight.adopt("[units.bard]\nlike = 'trooper'\ncost = 9\nratio = 2\nspecialties = ['singing', 'piloting']").unwrap();
    assert_eq!(
        (fight.ok("spawn Al as bard for Red").stat("Al", "Specialties").as_str(), fight.piece("Al").cost),
        ("Piloting, Singing", 9.0)
    );
}

#[test]
fn p_6_5_a_pilot_starts_in_every_armed_vehicle() {
    let driven = |items: &str, unit: &str| {
        RULES.army_faults(
            &format!("{{name='Car', unit='ground-small', items=[{items}]}}, {{name='A', unit='{unit}', aboard='Car'}}"),
            "",
        )
    };
    assert_eq!([driven("'bow'", "pilot"), driven("'bow'", "trooper"), driven("", "trooper")], ["", "P-6.5", ""]);
}

#[test]
fn p_7_1_a_mechanik_carries_a_tool_in_one_hand() {
    assert_eq!(
        (RULES.cost("mechanik tool tool"), RULES.faults("mechanik"), RULES.faults("mechanik tool gyro-rifle")),
        (17.0, "P-7.1".into(), String::new())
    );
    assert_eq!(RULES.quote("mechanik death-gun", "trooper", 5.0), "0/1 0/1 T-3.2");
}

#[test]
fn p_8_4_a_sickbay_and_its_beds() {
    assert_eq!(
        (RULES.cost("building-1 cost=0 sickbay sickbed sickbed"), RULES.faults("building-1 sickbed")),
        (12.0, "P-8.4".into())
    );
}

#[test]
fn p_9_4_prefabs_cost_half_but_their_weapons_do_not() {
    assert_eq!((RULES.cost("building-1 span=2.5 prefab=on laser-mk1"), RULES.cost("blok")), (13.0 + 26.0, 1.0));
}
