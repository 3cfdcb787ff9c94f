use serde_json::json;

use crate::program::Program;

const PATROL: &str = "version = 1\nname = \"Patrol\"\nrules = \"legowars\"\nlimit = 30\n\n\
                      [[units]]\nunit = \"spaceman\"\ncount = 5\nsquad = \"Alpha\"\nitems = [\"gyro-pistol\"]\n";

fn with_army(bytes: impl AsRef<[u8]>) -> Program {
    let program = Program::new();
    std::fs::write(program.path("red.toml"), bytes).unwrap();
    program
}

#[test]
fn an_army_is_priced_line_by_line() {
    let program = with_army(PATROL);
    let verdict = program.json(&["army", "red.toml"]).remove(0);
    assert_eq!([&verdict["cost"], &verdict["legal"], &verdict["objections"]], [&json!(30), &json!(true), &json!([])]);
    assert!(program.text(&["army", "red.toml"]).contains("30  5 x SpaceMan: SpaceMan 5 + Gyro Pistol 1"));
}

#[test]
fn an_illegal_army_is_an_answer_with_every_objection() {
    let verdict = with_army(PATROL.replace("count = 5", "count = 6")).json(&["army", "red.toml"]).remove(0);
    let objections =
        json!(["36 points is over the limit of 30 (L-2.1)", "Alpha: a squad is 5 troopers, not 6 (L-2.3)"]);
    assert_eq!((&verdict["legal"], &verdict["objections"]), (&json!(false), &objections));
}

#[test]
fn a_file_as_a_word_processor_saves_it_reads_the_same() {
    let typed =
        PATROL.replace("\"gyro-pistol\"", "\u{201c}Gyro Pistol\u{201d}").replace("30", "30.0").replace('\n', "\r\n");
    let utf_16: Vec<u8> = format!("\u{feff}{typed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(with_army(utf_16).json(&["army", "red.toml"]), with_army(PATROL).json(&["army", "red.toml"]));
}

#[test]
fn a_misspelt_item_is_refused_unless_house_rules_add_it() {
    let program = with_army(PATROL.replace("gyro-pistol", "gyro-pistle"));
    let message = program.refusal(&["army", "red.toml"]);
    assert!(message.contains("red.toml, line 10") && message.contains("\"gyro-pistol\""), "{message}");
    std::fs::write(program.path("ours.toml"), "[weapons.gyro-pistle]\nlike = \"gyro-pistol\"\ncost = 0.5").unwrap();
    assert_eq!(program.json(&["army", "red.toml", "--house-rules", "ours.toml"])[0]["cost"], 27.5);
    assert!(program.refusal(&["army", "blue.toml"]).contains("blue.toml"));
}

#[test]
fn a_ready_made_army_prints_as_a_file_that_is_legal() {
    assert!(Program::new().text(&["army", "--ready-made"]).contains("Border Post (legowars, 500 points)"));
    let program = with_army(Program::new().text(&["army", "--ready-made", "strike force"]));
    assert_eq!(program.json(&["army", "red.toml"])[0]["legal"], true);
}

#[test]
fn other_peoples_text_cannot_steer_the_terminal() {
    let program = Program::new();
    let name = "A\u{1b}]0;x\u{7}\u{9b}2J\u{7f}\u{202e}B";
    let (army, orders) = ("rules = 'freeplay'\nname = NAME\n[[units]]\nunit = 'figure'\nname = NAME", "a.orders");
    let quoted = serde_json::to_string(name).unwrap().replace('\u{7f}', "\\u007f");
    std::fs::write(program.path("army.toml"), army.replace("NAME", &quoted)).unwrap();
    std::fs::write(program.path(orders), format!("rules freeplay\nside Red army army.toml\nsay {name}\n{name}"))
        .unwrap();
    for arguments in [
        &["army", "army.toml"][..],
        &["army", "army.toml", "--json"],
        &["army", name],
        &["play", "fight", "--orders", orders],
        &["play", "other", "--orders", orders, "--json"],
        &["export", "fight", "--list", "--json"],
        &["odds", "--distance", name],
    ] {
        let output = program.command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_raw = |letter: char| (letter.is_control() && letter != '\n') || letter == '\u{202e}';
        assert!(printed.contains('A') && !printed.contains(is_raw), "{arguments:?}: {printed:?}");
    }
    assert_eq!(program.json(&["army", "army.toml"])[0]["name"], name);
}

#[test]
fn fractions_of_a_point_add_up_exactly() {
    let program = Program::new();
    let army = "rules = 'freeplay'\nlimit = LIMIT\n[[units]]\nunit = 'figure'\ncount = 50\ncost = 1.1";
    for (limit, verdict) in [("55", "The army is legal."), ("54.95", "55 points is over the limit of 54.95")] {
        std::fs::write(program.path("swarm.toml"), army.replace("LIMIT", limit)).unwrap();
        let text = program.text(&["army", "swarm.toml"]);
        assert!(text.contains(&format!(" 55  points of {limit}\n")) && text.contains(verdict), "{text}");
    }
}

#[test]
fn an_army_of_one_is_one_piece_in_the_report() {
    let program = Program::new();
    std::fs::write(program.path("a.orders"), "rules freeplay\nside Rot\nspawn Jürgen at 5,5\nstart").unwrap();
    program.text(&["play", "fight", "--orders", "a.orders"]);
    program.text(&["export", "fight", "--report", "report"]);
    let forum = std::fs::read_to_string(program.path("report/report.bbcode.txt")).unwrap();
    assert!(forum.contains("Rot: 1 piece") && !forum.contains("1 pieces"), "{forum}");
}
