//! Table files.

use brikscope_calibration::{Table, TagRole};
use tabletop::{Degrees, Millimetres, TableSize, TagId};
use text::Document;

const FILE: &str = r#"family = "tag36h11"
width_in = 48.0
depth_in = 36.0
[[anchors]]
id = 0
x_in = 2.5
y_in = 2.0
size_mm = 80.0
[[anchors]]
id = 1
x_in = 45.5
y_in = 2.0
size_mm = 80.0
[[anchors]]
id = 20
x_in = 24.0
y_in = 33.5
size_mm = 60.0
heading = 270.0
[[markers]]
ids = [10, 399]
size_mm = 25.6
[[markers]]
ids = [400, 586]
size_mm = 38.4
"#;

fn parse(text: &str) -> Result<Table, String> {
    Table::parse(&Document::new("table.toml", text)).map_err(|problem| problem.to_string())
}

#[test]
fn an_anchor_inside_a_range_stays_an_anchor_and_other_ids_are_unused() {
    let table = parse(FILE).unwrap();
    let sizes = [20, 21, 586, 5].map(|id| table.tag_size(TagId(id)).map(|Millimetres(side)| side));
    assert_eq!(sizes, [Some(60.0), Some(25.6), Some(38.4), None]);
    assert_eq!([0, 20].map(|id| table.anchor(TagId(id)).unwrap().pose.heading), [Degrees(90.0), Degrees(270.0)]);
}

#[test]
fn a_table_reads_back_and_may_be_typed_loosely() {
    let standard = Table::standard(TableSize::default());
    assert_eq!(parse(&standard.to_toml()).as_ref(), Ok(&standard));
    assert_eq!(serde_json::from_str::<Table>(&serde_json::to_string(&standard).unwrap()).unwrap(), standard);
    let loose = FILE
        .replace("48.0", "48")
        .replace("\"tag36h11\"", "“Tag36H11”")
        .replace("size_mm", "Size_MM")
        .replace('\n', "\r\n");
    assert_eq!(parse(&loose), Ok(parse(FILE).unwrap()));
}

#[test]
fn impossible_tables_are_refused_by_name_and_line() {
    for (from, to, message) in [
        ("48.0", "nan", "line 2: width_in is NaN"),
        ("36.0", "-36", "line 3: depth_in is -36"),
        ("36.0", "1e9", "from 1 to 1200 inches"),
        ("60.0", "-60", "line 14: anchor 20: size_mm is -60"),
        ("45.5", "1155", "line 9: anchor 1: x_in is 1155"),
        ("45.5", "2.5", "line 9: anchor 1: it lies on top of anchor 0"),
        ("270.0", "inf", "heading is inf"),
        ("33.5", "2.1", "the anchors are in a line"),
        ("id = 1", "id = 0", "line 9: anchor 0: it is listed twice"),
        ("id = 20", "id = 600", "tag36h11 has no id 600"),
        ("[400,", "[399,", "line 23: markers 399 to 586: the range overlaps 10 to 399"),
        ("[10, 399]", "[399, 10]", "runs backwards"),
        ("[10, 399]", "[10, 11, 12]", "line 21: ids must be two numbers"),
        ("heading", "headng", "headng"),
        ("tag36h11", "tag36h12", "did you mean \"tag36h11\""),
        ("family", "version = 2\nlamp = 1\nfamily", "version 2"),
        (FILE, "width_in = 48\ndepth_in = 36", "there are 0 anchors"),
    ] {
        let refusal = parse(&FILE.replace(from, to)).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn every_id_of_the_standard_table_has_the_role_and_the_size_of_its_range() {
    let table = Table::standard(TableSize::default());
    let roles = [TagRole::Anchor, TagRole::Token, TagRole::Figure, TagRole::Vehicle];
    assert!(roles.into_iter().flat_map(TagRole::range).eq(0..table.family().count()));
    for role in roles {
        assert!(
            role.ids().all(|id| TagRole::of(id, &table) == role && table.tag_size(id) == Some(role.standard_size()))
        );
    }
    assert_eq!(TagRole::of_marker(TagId(3)), TagRole::Figure);
}
