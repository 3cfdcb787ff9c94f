//! The report's documents and pictures.

use std::fs;

use brikscope_media::Request;
use rules::{Event, SideId};

use crate::skirmish::{HOSTILE, Skirmish, level_at};

#[test]
fn a_battle_of_photographs_is_told_with_each_turns_picture_its_kills_and_its_luck() {
    let mut skirmish = Skirmish::new();
    skirmish.photograph(0.0, 80);
    skirmish.shoot(1.0, false);
    skirmish.turn(2.0, 2);
    skirmish.photograph(3.0, 130);
    skirmish.shoot(4.0, true);
    skirmish.photograph(6.0, 180);
    skirmish.happen(7.0, "Blue gives up", vec![Event::Ended { winners: vec![SideId(0)] }]);
    let folder = skirmish.report();
    let story = fs::read_to_string(folder.join("report.md")).unwrap();
    for words in [
        "# Red against Blue",
        "Victory for Red.",
        "### Blue: 20 points",
        "## Turn 1\n\nAnn shoots Bob. ",
        "| Bob | 2 | Ann |",
        "Top killer: Ann, with 1.",
        "| Red | 2 | 0.5 | 1 | 3.5 over 2 | About par |",
        "Luckiest: Ann killed Bob in turn 2, with a chance of 25%.",
    ] {
        assert!(story.contains(words), "{words} is not in:\n{story}");
    }
    let pictures: Vec<&str> =
        story.lines().filter_map(|line| line.strip_prefix("![")?.split_once("](")?.1.strip_suffix(')')).collect();
    let photographs = pictures.iter().filter(|name| name.ends_with(".jpg"));
    let levels: Vec<u8> =
        photographs.map(|name| (image::open(folder.join(name)).unwrap().to_luma8()[(30, 150)][0] + 5) / 10).collect();
    assert_eq!(levels, [13, 8, 8, 13, 18, 18], "the best, deployment, turn 1, before, after and turn 2");
    assert_eq!(pictures.iter().filter(|name| name.ends_with("map.png")).count(), 3);
    assert_eq!(fs::read_to_string(folder.join("report.html")).unwrap().matches("data:image/").count(), pictures.len());

    let events = fs::read_to_string(folder.join("events.csv")).unwrap();
    assert!(
        events.starts_with("\u{feff}id,")
            && events.contains(",4.0,2,Red,attack,Ann,Bob,Rifle,34.0,14.0,24.33,,,,0.5,0.25,Ann shoots Bob. Bob dies."),
        "{events}"
    );

    fs::write(folder.join("pictures/mine.jpg"), "").unwrap();
    assert!(folder.join("pictures/007-after.jpg").exists());
    (0..2).for_each(|_| skirmish.battle.run(battle::Command::Undo).unwrap());
    skirmish.report();
    assert!(!folder.join("pictures/007-after.jpg").exists() && folder.join("pictures/mine.jpg").exists());
}

#[test]
fn where_no_still_fits_the_stills_on_either_side_outvote_what_is_only_in_the_footage() {
    let before_the_kill = |later_still: u8| {
        let mut skirmish = Skirmish::new();
        skirmish.film_for(0.0, 8);
        skirmish.photograph(0.0, 20);
        skirmish.carry(2.0, 3.0);
        skirmish.shoot(4.0, true);
        skirmish.carry(6.0, 6.0);
        skirmish.photograph(7.0, later_still);
        let pictures = fs::read_dir(skirmish.report().join("pictures")).unwrap().map(|entry| entry.unwrap().path());
        let before = pictures
            .filter(|path| ["before.jpg", "scene.jpg"].iter().any(|end| path.to_string_lossy().ends_with(end)))
            .min()
            .unwrap();
        image::open(before).unwrap().to_luma8()[(30, 150)][0]
    };
    assert!(before_the_kill(24).abs_diff(22) <= 4, "a hand is left in");
    assert!(before_the_kill(90).abs_diff(level_at(4.0)) <= 3, "a lasting change is taken out");
}

/// A plain JPEG, stamped as a phone would stamp it.
fn close_up(level: u8, taken: Option<&str>) -> Vec<u8> {
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    if let Some(taken) = taken {
        let value = exif::Value::Ascii(vec![taken.into()]);
        let field = exif::Field { tag: exif::Tag::DateTimeOriginal, ifd_num: exif::In::PRIMARY, value };
        let (mut writer, mut stamp) = (exif::experimental::Writer::new(), std::io::Cursor::new(Vec::new()));
        writer.push_field(&field);
        writer.write(&mut stamp, false).unwrap();
        image::ImageEncoder::set_exif_metadata(&mut encoder, stamp.into_inner()).unwrap();
    }
    encoder.encode_image(&image::RgbImage::from_pixel(61, 81, [level; 3].into())).unwrap();
    jpeg
}

#[test]
fn close_ups_sort_themselves_into_the_story_by_when_they_were_taken() {
    let mut skirmish = Skirmish::new();
    skirmish.battle.date_by(|| "2026-03-07T18:00".parse().unwrap());
    skirmish.shoot(10.0, false);
    skirmish.battle.date_by(|| "2026-03-14T18:00".parse().unwrap());
    skirmish.turn(600.0, 2);
    let folder = skirmish.battle.folder().join(brikscope_media::CLOSE_UPS);
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("1.jpg"), close_up(200, None)).unwrap();
    fs::write(folder.join("2.jpg"), close_up(150, Some("2026:03:14 18:01:00"))).unwrap();
    fs::write(folder.join("3.JPG"), close_up(100, Some("2026:03:07 18:01:00"))).unwrap();
    fs::write(folder.join("4.jpg"), "no picture").unwrap();

    let report = skirmish.path("report");
    let notes = skirmish.export(&Request { report: Some(report.clone()), ..Request::default() }).notes;
    assert!(notes.len() == 1 && notes[0].contains("4.jpg"), "{notes:?}");
    let story = fs::read_to_string(report.join("report.md")).unwrap();
    let told = story.lines().filter_map(|line| match line.split_once("](") {
        Some((_, name)) if name.contains("close-up") => {
            let bytes = fs::read(report.join(name.trim_end_matches(')'))).unwrap();
            assert!(!bytes.windows(5).any(|part| part == b"2026:"), "the EXIF data was published");
            Some(((image::load_from_memory(&bytes).unwrap().to_luma8()[(9, 9)][0] + 5) / 10).to_string())
        }
        _ => line.strip_prefix("## ").or(line.get(..14).filter(|start| *start == "Ann shoots Bob")).map(str::to_owned),
    });
    let told = told.collect::<Vec<_>>().join("|");
    assert!(told.contains("Turn 1|Ann shoots Bob|10|Turn 2|15|More pictures|20|"), "{told}");
}

#[test]
fn typed_words_stay_text_in_every_document() {
    let mut skirmish = Skirmish::new();
    skirmish.rename_with_malice();
    skirmish.shoot(1.0, true);
    let folder = skirmish.report();
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    for document in ["report.html", "report.md", "report.bbcode.txt"].map(read) {
        assert!(!document.contains("<script") && document.contains("Зоя") && document.contains("Ωμέγα"));
    }
    assert!(!read("report.md").replace("\\[", "").contains("[url"));
    let forum = read("report.bbcode.txt");
    assert!(!forum.contains("[url") && forum.replace('\u{200b}', "").contains(HOSTILE[1]));
    let mut events = csv::Reader::from_path(folder.join("events.csv")).unwrap();
    let cells: Vec<String> =
        events.records().flat_map(|row| row.unwrap().iter().map(str::to_owned).collect::<Vec<_>>()).collect();
    assert!(
        cells.contains(&format!("'{}", HOSTILE[1])) && !cells.iter().any(|cell| cell.starts_with(['=', '+', '-', '@']))
    );
}

#[test]
fn a_map_for_forum_play_shows_each_piece_in_its_place() {
    let skirmish = Skirmish::new();
    let request = Request { map: Some(skirmish.path("map.png")), map_for: Some(SideId(0)), ..Request::default() };
    let map = image::open(&skirmish.export(&request).files[0]).unwrap().to_rgb8();
    let reds: Vec<(u32, u32)> =
        map.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [0xf1, 0x36, 0x1f]).map(|(x, y, _)| (x, y)).collect();
    // Ann stands 10 in from the left of 48 and 10 in from the near edge of 36.
    let is_at_ann = |&(x, y): &(u32, u32)| {
        (0.21..0.26).contains(&(f64::from(x) / 2000.0))
            && (0.67..0.75).contains(&(f64::from(y) / f64::from(map.height())))
    };
    assert!(reds.len() > 200 && reds.iter().all(is_at_ann));
}

#[test]
fn the_armies_are_given_as_they_were_fielded() {
    let mut skirmish = Skirmish::new();
    let [bob, cy] = [crate::skirmish::BOB, crate::skirmish::CY];
    skirmish.happen(1.0, "Bob defects", vec![Event::Assigned { piece: bob, side: Some(SideId(0)), squad: None }]);
    skirmish.happen(2.0, "Cy is eaten", vec![Event::Removed { piece: cy }]);
    let story = fs::read_to_string(skirmish.report().join("report.md")).unwrap();
    for words in ["### Red: 10 points", "### Blue: 20 points", "| Bob, Cy |", "| 20 | 1 of 2 |"] {
        assert!(story.contains(words), "{words} is not in:\n{story}");
    }
}

#[test]
fn a_waived_rule_is_marked_with_its_verse() {
    let mut skirmish = Skirmish::new();
    let objection = rules::Objection::new("T-5.1", "has attacked already");
    let turn = rules::Turn { round: 2, ..skirmish.battle.game().turn().clone() };
    skirmish.happen(1.0, "Turn 2", vec![Event::Waived { objection }, Event::Turn { turn }]);
    let story = fs::read_to_string(skirmish.report().join("report.md")).unwrap();
    assert!(story.contains("Waived") && story.contains("has attacked already (Tome 4.1)"), "{story}");
}

#[test]
fn a_spent_bomb_is_no_kill_and_no_casualty() {
    let mut skirmish = Skirmish::new();
    let design = rules::Design::new("object", &[]);
    let bomb = skirmish.battle.referee().recruit(skirmish.battle.game(), "Bomb", Some(SideId(1)), design).unwrap();
    let spent = Event::Became { piece: bomb.id, condition: rules::Condition::Dead, by: Some(rules::PieceId(1)) };
    skirmish.happen(1.0, "", vec![Event::Added { piece: bomb.into() }]);
    skirmish.happen(2.0, "It goes off", vec![Event::Blast { centre: Default::default(), rings: Vec::new() }, spent]);
    let story = fs::read_to_string(skirmish.report().join("report.md")).unwrap();
    assert!(
        story.contains("\nIt goes off.") && story.contains("Nobody died.") && !story.contains("Top killer"),
        "{story}"
    );
}
