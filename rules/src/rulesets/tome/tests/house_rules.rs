use super::*;

#[test]
fn a_house_rule_file_adds_and_changes_entries() {
    let mut fight = RULES.deployed("");
    let rules = "[weapons.Gyro-Pistol]\nRange = 30\n[weapons.blaster]\nlike = 'gyro-rifle'\ndamage = '3d6'\n[gear.boots]\ntype = 'worn'\npenalty = 2";
    fight.adopt(rules).unwrap();
    fight.ok("spawn Ann for Red at 5,5 with gyro-pistol, blaster, boots");
    assert_eq!(
        [fight.stat("Ann", "Gyro Pistol"), fight.stat("Ann", "Blaster"), fight.stat("Ann", "Move")],
        ["30 in, 2+, 1d6", "20 in, 3+, 3d6", "3 in"]
    );
}

#[test]
fn t_4_8_a_second_troop_type_makes_ornaments_of_helmets() {
    let mut fight = RULES.duel("with gyro-rifle, visored-helmet", "with cape", 5.0);
    assert_eq!(fight.skill("Ann shoots Bob"), "2d6+1");
    fight.adopt("[units.dinosaur]\nlike = 'spaceman'\narmor = '3d10'").unwrap();
    assert_eq!(fight.skill("Ann shoots Bob"), "1d6");
    assert_eq!(
        fight.referee.price(&design("spaceman visored-helmet powered-epaulets cape")).unwrap().each.number(),
        5.0
    );
}

#[test]
fn a_flawed_house_rule_file_is_refused_with_its_line_and_a_remedy() {
    for (rules, complaint) in [
        ("[weapons.bow]\n\nrnage = 3", "line 3"),
        ("[weapons.bow]\nrnage = 3", "\"range\""),
        ("[weapons.gyro-pistl]\nrange = 3", "\"gyro-pistol\""),
        ("[weapons.x]\nlike = 'crosbow'", "\"crossbow\""),
        ("[weapons.bow]\ndamage = '90d100'", "too many dice"),
        ("[weapons.bow]\nrange = 1e99", "give a number"),
        ("[weapons.bow]\nrange = -3", "give a number"),
        ("[units.spaceman]\nmove = nan", "give a number"),
        ("[weapons.bow]\nhands = '-999999'", "line 2"),
        ("version = 2", "version"),
        ("rules = 'legowars'", "for legowars"),
    ] {
        let why = RULES.deployed("").adopt(rules).unwrap_err();
        assert!(why.contains(complaint), "{rules}: {why}");
    }
}

#[test]
fn house_rules_that_stored_battles_hold_still_load() {
    let long = "a".repeat(20_000);
    for (stat, summary) in [
        ("range = '999999'", "100000 in, 2+, 1d6"),
        ("range = 'inf'", "100000 in, 2+, 1d6"),
        ("range = 'nan'", "close, 2+, 1d6"),
        ("usage = '-2000000000'", "12 in, -100000+, 1d6"),
        ("like = 5", "12 in, 2+, 1d6"),
        (&format!("[gear.cape]\nabout = '{long}'"), "12 in, 2+, 1d6"),
    ] {
        let mut fight = RULES.deployed("");
        fight.adopt(&format!("[weapons.gyro-pistol]\n{stat}")).unwrap();
        assert_eq!(fight.ok("spawn Ann for Red at 5,5 with gyro-pistol").stat("Ann", "Gyro Pistol"), summary);
    }
}

#[test]
fn unknown_keys_and_unreadable_stats_get_a_remedy() {
    for (words, complaint) in [
        ("spacman", "\"spaceman\""),
        ("spaceman gyro-rifel", "\"gyro-rifle\""),
        ("spaceman bow+scope", "\"stabilizer-scope\""),
        ("spaceman armour=5", "\"armor\""),
        ("spaceman armor=lots", "give a dice expression"),
        ("spaceman move=-1", "give a length"),
        ("building-1 span=wide", "give inches"),
        ("ground-small cabin=opn", "\"open\""),
    ] {
        let why = RULES.referee().price(&design(words)).unwrap_err().to_string();
        assert!(why.contains(complaint), "{words}: {why}");
    }
}

#[test]
fn pieces_outlive_the_house_rule_that_made_them() {
    let mut fight = RULES.battle("spawn Ann for Red at 10,10");
    fight.adopt("[units.ogre]\nlike = 'spaceman'\n[weapons.log]\nlike = 'club'").unwrap();
    fight.ok("spawn Og as ogre for Blue at 14,10 with log").ok("house-rules none");
    assert_eq!(fight.stat("Og", "Armor"), "0");
    assert_eq!(fight.ok("Ann shoots Og dice 3 2").dead(), "Og");
}
