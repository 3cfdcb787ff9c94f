//! One small file, as different people and editors would save it.
#![allow(clippy::unwrap_used, reason = "a failed step should fail its test")]

use brikscope_text::{Document, Problem};
use serde::Deserialize;
use toml::Spanned;

const CLEAN: &str = r#"version = 1
name = "Zoë's Raiders"
width_in = 48.0

[[squads]]
stance = "dug-in"
count = 5
skill = -1
hidden = true
gear = ["shield"]
"#;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Army {
    version: u32,
    name: Spanned<String>,
    width_in: f64,
    squads: Vec<Squad>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Squad {
    stance: Stance,
    count: u8,
    skill: i32,
    hidden: bool,
    gear: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stance {
    DugIn,
    Marching,
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Army, Problem> {
    let document = Document::decode("red.toml", bytes.as_ref())?;
    document.check_version(1)?;
    document.toml()
}

#[test]
fn utf_16_with_no_mark_is_not_guessed() {
    let wide: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(read(wide).unwrap_err().message.contains("save it as UTF-8"));
}

#[test]
fn a_slip_gets_the_nearest_name_and_a_stranger_the_whole_choice() {
    let hint = |typed| brikscope_text::suggestion(typed, ["tome", "legowars"]);
    assert_eq!([hint("Tomb"), hint("chess")], [r#"did you mean "tome"?"#, r#"choose from "tome", "legowars"."#]);
}

#[test]
fn utf_8_and_marked_utf_16_give_the_same_army() {
    let (clean, marked) = (read(CLEAN).unwrap(), format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")));
    assert_eq!(clean.name.get_ref(), "Zoë's Raiders");
    let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    for file in [marked.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(read(file).unwrap(), clean);
    }
}

#[test]
fn an_old_code_page_is_refused_by_its_line_unless_it_is_only_in_comments() {
    for (text, line) in [
        (CLEAN, Some(2)),
        ("# Zoë\nname = 'Ann' # Zoë's\n#2 is Zoë", None),
        ("Ann's Truck moves by 1,1 # to Zoë", None),
        ("<!-- Zoë's\nwebcam, côté cour -->\n<opencv_storage/>", None),
        ("# Zoë\nname = 'No # Zoë'", Some(2)),
        ("\n\nspawn Trooper #2 Zoë", Some(3)),
    ] {
        let latin_1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
        let problem = Document::decode("red.toml", &latin_1).err();
        assert_eq!(problem.as_ref().map(|problem| problem.line), line.map(Some), "{text}");
        assert!(problem.is_none_or(|problem| problem.message.contains("save the file as UTF-8")));
    }
}

#[test]
fn every_way_of_typing_gives_the_same_army() {
    for (from, to) in [
        ("\n", "\r"),
        (" ", "\u{a0}"),
        ("version", "```toml\nversion"),
        ("48.0", "48"),
        ("48.0", "\"48\""),
        ("= 5", "= 5.0"),
        ("width_in", "Width-In"),
        ("width_in", "WidthIn"),
        ("[[squads]]", "[SQUADS]"),
        ("dug-in", "Dug In"),
        ("-1", "\u{2212}1"),
        ("true", "TRUE"),
        ("true", "“Yes”"),
        ("[\"shield\"]", "\"shield\""),
        ("[\"shield\"]", "[‘shield’] # it’s “heavy"),
        ("\"Zoë's Raiders\"", "“Zoë's Raiders”"),
        ("Raiders\"", "Raiders”"),
    ] {
        assert_eq!(read(CLEAN.replace(from, to)), read(CLEAN), "{to}");
    }
}

#[test]
fn quotes_inside_a_name_are_kept_and_offsets_hold() {
    for name in ["“The “True” Ones”", "\"The “True” Ones\""] {
        let typed = CLEAN.replace("\"Zoë's Raiders\"", name).replace("version", "“version”");
        let document = Document::new("red.toml", &typed);
        let name = document.toml::<Army>().unwrap().name;
        assert_eq!(name.get_ref(), "The “True” Ones");
        assert_eq!(document.problem_at(name.span().start, "").line, Some(2));
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_a_remedy() {
    for (from, to, message) in [
        ("count", "cuont", "line 7: unknown key \"cuont\"; did you mean \"count\"?"),
        ("dug-in", "marcing", "line 6: unknown value \"marcing\"; did you mean \"marching\"?"),
        ("count = 5\n", "", "line 5: \"count\" is missing"),
        ("= 5", "= 500", "line 7: 500 will not do here; give a whole number from 0 to 255"),
        ("= 5", "= 2.5", "line 7: 2.5 will not do here"),
        ("48.0", "\"48 in\"", "line 3: \"48 in\" will not do here; give a number"),
        ("48.0", "48,5", "check `width_in = 48,5`"),
        ("skill", "Count = 6\nskill", "line 8: \"count\" is given twice"),
        ("version = 1", "Version = 2\nmorale = 3", "line 1: version 2 is newer than this program reads"),
    ] {
        let problem = read(CLEAN.replace(from, to)).unwrap_err().to_string();
        assert!(problem.starts_with("red.toml, line") && problem.contains(message), "{problem}");
    }
}

#[test]
fn what_is_not_a_typed_file_is_refused() {
    let refusal = |bytes: &[u8]| read(bytes).unwrap_err().message;
    assert!(refusal(b"{\\rtf1\\ansi version = 1}").contains("Make Plain Text"));
    assert!(refusal(b"PK\x03\x04\x14\0\0\0\x08\0\0\0word/document.xml").contains("not a plain text file"));

    let folder = tempfile::tempdir().unwrap();
    let refusal = |name: &str| Document::read(&folder.path().join(name)).unwrap_err().message;
    std::fs::File::create(folder.path().join("film.toml")).unwrap().set_len(1 << 32).unwrap();
    assert!(refusal("film.toml").contains("limit of 8 MB"));
    assert!(refusal("gone.toml").contains("no such file"));
    assert!(refusal("").contains("is a folder"));
}
