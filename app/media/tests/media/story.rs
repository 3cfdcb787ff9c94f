//! The report's beats, and what the host makes of them.

use std::fs;

use battle::{Battle, BeatEdit, Command, Speech, StoryEdit};
use brikscope_media::{Request, beats};

use crate::skirmish::{ANN, BOB, Skirmish};

fn edit(skirmish: &mut Skirmish, beat: usize, change: impl FnOnce(&mut BeatEdit)) {
    let mut edit = beats(&skirmish.battle).unwrap().remove(beat).edit;
    change(&mut edit);
    skirmish.battle.run(Command::EditStory(StoryEdit::Beat(edit))).unwrap();
}

fn markdown(skirmish: &Skirmish) -> String {
    fs::read_to_string(skirmish.report().join("report.md")).unwrap()
}

#[test]
fn the_story_comes_before_the_lists_and_leaves_out_a_small_move_that_the_csv_keeps() {
    let mut skirmish = Skirmish::new();
    skirmish.photograph(0.0, 80);
    skirmish.carry(0.0, 0.0);
    skirmish.carry(1.0, 1.0);
    skirmish.turn(2.0, 2);
    skirmish.carry(3.0, 6.0);
    skirmish.photograph(3.0, 90);
    skirmish.shoot(4.0, true);
    let text = "It was a *quiet* day.\n\nThen it was not.".to_owned();
    skirmish.battle.run(Command::EditStory(StoryEdit::Introduction { turn: None, text })).unwrap();
    let story = markdown(&skirmish);
    let parts =
        ["# Red", "a \\*quiet\\* day.\n\nThen", "001-table", "## Turn 2", "## Casualties", "## The armies", "## Luck"];
    assert!(parts.map(|part| story.find(part).unwrap()).is_sorted(), "{story}");
    let told = beats(&skirmish.battle).unwrap();
    assert!(told.len() == 2 && told[0].turn == 2 && told[0].narrated.contains("Bob"), "{told:?}");
    assert_eq!(fs::read_to_string(skirmish.path("report/events.csv")).unwrap().matches(",move,").count(), 3);
    assert!(story.contains("scene.jpg") && !story.contains("after.jpg"), "one photograph is no before and after");
}

#[test]
fn the_seed_chooses_the_words_and_none_comes_twice_running() {
    let told = |seed: u64| {
        let mut skirmish = Skirmish::new();
        skirmish.battle.run(Command::Seed(seed)).unwrap();
        (0..12).for_each(|shot| _ = skirmish.shoot(f64::from(shot), true));
        beats(&skirmish.battle).unwrap().into_iter().map(|beat| beat.narrated).collect::<Vec<_>>()
    };
    let once = told(1);
    assert!(once.len() == 12 && once.windows(2).all(|pair| pair[0] != pair[1]), "{once:?}");
    assert!(once == told(1) && once != told(2));
}

#[test]
fn a_beat_is_rewritten_hidden_and_dressed_in_the_log_and_keeps_to_its_own_events() {
    let mut skirmish = Skirmish::new();
    skirmish.photograph(0.0, 80);
    skirmish.shoot(1.0, false);
    edit(&mut skirmish, 0, |edit| edit.text = Some("Ann sneezes.".to_owned()));
    skirmish.shoot(2.0, false);
    edit(&mut skirmish, 1, |edit| edit.is_hidden = true);
    skirmish.shoot(3.0, true);
    image::RgbImage::from_pixel(600, 400, [0, 90, 0].into()).save(skirmish.path("hero.png")).unwrap();
    brikscope_media::add_close_up(skirmish.battle.folder(), &skirmish.path("hero.png")).unwrap();
    edit(&mut skirmish, 2, |edit| {
        let speech = |piece, words: &str, in_close_up| Speech { piece, words: words.to_owned(), in_close_up };
        edit.speech = vec![speech(BOB, "Not the face!", None), speech(ANN, "Next.", Some([0.5, 0.8]))];
        (edit.close_ups, edit.portraits) = (vec!["hero.png".to_owned()], vec![ANN]);
    });

    assert_eq!(beats(&Battle::read(skirmish.battle.folder()).unwrap()), beats(&skirmish.battle));
    let story = markdown(&skirmish);
    let turn: Vec<&str> =
        story.lines().skip_while(|line| *line != "## Turn 1").filter(|line| !line.is_empty()).collect();
    assert!(
        turn[1] == "Ann sneezes." && turn[2].starts_with("Ann shoots Bob.") && turn[2] != "Ann shoots Bob.",
        "{story}"
    );
    assert!(turn[3].contains("Bob: “Not the face!”") && turn[4].contains("A close-up · Ann: “Next.”"), "{story}");
    assert_eq!(story.matches("close-up.jpg").count(), 1);
    let white = |line: &str| {
        let file = skirmish.path("report").join(line.split_once("](").unwrap().1.trim_end_matches(')'));
        image::open(file).unwrap().to_luma8().pixels().filter(|pixel| pixel[0] > 235).count()
    };
    assert!(white(turn[3]) > 2000 && white(turn[4]) > 1000, "the bubbles are not drawn");

    edit(&mut skirmish, 2, |edit| edit.close_ups = vec!["../battle.jsonl".to_owned()]);
    let notes = skirmish.export(&Request { report: Some(skirmish.path("report")), ..Request::default() }).notes;
    assert!(notes.iter().any(|note| note.contains("A close-up is left out")), "{notes:?}");
}

#[test]
fn one_turn_is_told_alone_in_the_same_words() {
    let mut skirmish = Skirmish::new();
    skirmish.shoot(1.0, false);
    skirmish.turn(2.0, 2);
    skirmish.shoot(3.0, true);
    let told = beats(&skirmish.battle).unwrap();
    let request = |turn| Request { report: Some(skirmish.path("turn")), turn: Some(turn), ..Request::default() };
    skirmish.export(&request(2));
    let [story, events] =
        ["report.md", "events.csv"].map(|name| fs::read_to_string(skirmish.path("turn").join(name)).unwrap());
    assert!(story.starts_with("# Red against Blue: turn 2") && story.contains(&told[1].narrated), "{story}");
    assert!(!story.contains(&told[0].narrated) && story.contains("Red 10 of 10, Blue 10 of 20"), "{story}");
    assert_eq!(events.matches(",attack,").count(), 1);
    let refusal =
        brikscope_media::export(&skirmish.battle, &request(3), &mut |_, _| std::ops::ControlFlow::Continue(()));
    assert!(refusal.unwrap_err().to_string().contains("no turn 3"));
}
