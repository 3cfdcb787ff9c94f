use serde_json::{Value, json};

use crate::program::Program;

fn words(line: &str) -> Vec<&str> {
    ["odds"].into_iter().chain(line.split(' ')).collect()
}

fn odds(line: &str) -> Value {
    Program::new().json(&words(line)).remove(0)
}

#[test]
fn an_attack_has_exact_odds_under_each_ruleset() {
    let shot = "--attacker spaceman --target spaceman --distance 8";
    assert_eq!(
        odds(&format!("--rules tome --weapon gyro-pistol {shot}")),
        json!({"legal": true, "p_hit": "5/6", "p_kill": "5/36"})
    );
    assert_eq!(odds(&format!("--rules tome --weapon Gyro_Pistol --cover {shot}"))["p_hit"], "2/3");
    assert_eq!(
        odds(&format!("--rules legowars --weapon force-pistol {shot}")),
        json!({"legal": true, "p_hit": "1/3", "p_kill": "1/3"})
    );
    assert_eq!(
        odds(&format!("--rules legowars --weapon force-pistol --target-gear shield,cb {shot}"))["p_kill"],
        "0/1"
    );
}

#[test]
fn a_weapon_that_is_never_bought_has_odds_too() {
    assert_eq!(odds("--rules tome --attacker spaceman --weapon fist --target spaceman --distance 1")["p_hit"], "5/6");
}

#[test]
fn a_blast_has_only_a_chance_to_kill() {
    assert_eq!(odds("--rules tome --blast 1d10 --target spaceman --distance 0.5"), json!({"p_kill": "1/2"}));
}

#[test]
fn an_illegal_attack_is_an_answer() {
    let line = "--rules legowars --attacker spaceman --weapon gyro-pistol --target spaceman --distance 12.5";
    let answer = odds(line);
    assert_eq!([&answer["legal"], &answer["p_hit"], &answer["p_kill"]], [&json!(false), &json!("0/1"), &json!("0/1")]);
    assert!(Program::new().text(&words(line)).contains("0.5 in too far (L-6.2)"));
}

#[test]
fn switches_and_house_rules_change_the_odds() {
    let pike = "--rules legowars --attacker spaceman --weapon vibro-pike --target spaceman --distance 3";
    assert_eq!(odds(&format!("{pike} --switch over-six=six-hits"))["p_hit"], "1/6");
    let program = Program::new();
    std::fs::write(program.path("ours.toml"), "[weapons.vibro-pike]\nhit-long = 4").unwrap();
    assert_eq!(program.json(&words(&format!("{pike} --house-rules ours.toml")))[0]["p_hit"], "1/2");
}

#[test]
fn bad_input_is_refused_with_a_remedy() {
    for (line, advice) in [
        ("--rules legowar --blast 1d6 --target spaceman --distance 1", "\"legowars\""),
        ("--rules legowars --attacker spacman --weapon cb --target spaceman --distance 1", "\"spaceman\""),
        ("--rules legowars --attacker spaceman --weapon deth-gun --target spaceman --distance 1", "\"death-gun\""),
        ("--rules tome --blast 3x10 --target spaceman --distance 1", "2d6+1"),
        ("--rules tome --blast 3d10 --target spaceman --distance -1", "0 or more"),
        ("--rules tome --blast 3d10 --target spaceman --distance nan", "0 or more"),
        ("--rules tome --attacker spaceman --target spaceman --distance 1", "--weapon"),
    ] {
        let message = Program::new().refusal(&words(line));
        assert!(message.contains(advice), "{line}: {message}");
    }
}

#[test]
fn a_fault_in_house_rules_is_blamed_on_their_file_and_line() {
    let program = Program::new();
    std::fs::write(program.path("ours.toml"), "[weapons.gyro-pistol]\ndamge = 3\n").unwrap();
    for rules in ["tome", "legowars"] {
        let query = ["--target", "spaceman", "--blast", "2d10", "--distance", "1", "--house-rules", "ours.toml"];
        let message = program.refusal(&[&["odds", "--rules", rules], &query[..]].concat());
        assert!(message.contains("ours.toml, line 2") && message.contains("\"damage\""), "{message}");
    }
}
