mod every_word;
mod whole_lines;

use std::time::Duration;

use tabletop::{Degrees, Inches, Point, TagId};
use text::Document;

use crate::files::{Script, Step};
use crate::model::{CloseCalls, SideId};
use crate::referee::Referee;
use crate::testing::{Bench, examples};

const FIELD: &str = "side Red\nside Blue\nspawn Ann at 2,2\nspawn Big Bob for Blue at 8,2\nstart";

fn steps(bench: &Bench, text: &str) -> Vec<Step> {
    let mut script = Script::new(Document::new("orders", text));
    std::iter::from_fn(|| script.next_step(&bench.referee, &bench.game).unwrap()).collect()
}

#[test]
fn a_battle_is_set_up_from_nothing() {
    let text = "version 1\nRules FreePlay\ntitle The Ford # a comment\ntable 72x48\nlimit 200\nclose calls roll off\n\
                switch units = studs\nside Red team 1 ready-made knights\nside Blue ready-made";
    assert_eq!(Script::new(Document::new("orders", text)).ruleset(), Some("freeplay"));
    let bench = Bench::new("freeplay", text);
    let settings = bench.game.settings();
    assert_eq!(
        (settings.title.as_str(), settings.table.width, settings.limit),
        ("The Ford", Inches(72.0), Some(200.0))
    );
    assert_eq!((settings.close_calls, settings.length(Inches(2.0))), (CloseCalls::RollOff, "6.0 studs".to_owned()));
    assert_eq!((bench.piece("Dragon").side, bench.piece("Dragon 2").side), (Some(SideId(0)), Some(SideId(1))));
}

#[test]
fn files_tags_and_time_come_back_as_data() {
    let bench = Bench::new("freeplay", FIELD);
    let piece = bench.piece("Ann").id;
    assert_eq!(
        steps(
            &bench,
            "side Red army \"my army.toml\"\nhouse rules ours.toml\nbind Ann to tag 17 On Top\nwait 2.5 s\nwait to the end"
        ),
        [
            Step::ArmyFile { side: SideId(0), path: "my army.toml".into() },
            Step::HouseRules { path: "ours.toml".into() },
            Step::Bind { piece, tag: TagId(17), mount: Some(crate::model::Mount::OnTop) },
            Step::Wait(Some(Duration::from_millis(2500))),
            Step::Wait(None),
        ]
    );
}

#[test]
fn a_file_can_be_taken_up_at_any_line() {
    let bench = Bench::new("freeplay", "");
    let text = "# Sides\nside  Red ready-made # pirates\n\nundo\nsay \"oops";
    let mut script = Script::new(Document::new("orders", text));
    let lines = [(2, "side Red ready-made"), (4, "undo"), (5, "say \"oops")];
    assert_eq!(script.lines(), lines.map(|(number, text)| (number, text.to_owned())));
    script.next_step(&bench.referee, &bench.game).unwrap();
    assert_eq!((script.line_number(), script.is_line_done()), (2, false));
    let mut script = Script::new(Document::new("orders", text));
    script.skip([2, 5].into());
    assert_eq!(script.next_step(&bench.referee, &bench.game), Ok(Some(Step::Undo)));
    assert_eq!((script.line_number(), script.is_line_done()), (4, true));
    assert_eq!(script.next_step(&bench.referee, &bench.game), Ok(None));
}

#[test]
fn an_order_reads_the_same_however_it_is_typed() {
    let bench = Bench::new("freeplay", FIELD);
    let clean = steps(&bench, "Ann attack big-bob with hand-weapon damage=2d6+2 sight=cover dice 4 3");
    for typed in [
        "ANN SHOOTS \u{201c}Big Bob\u{201d} with the Hand Weapon damage = 2d6 + 2 Cover dice 4, 3",
        "\u{feff}  attack Ann at 'Big Bob' with hand_weapon cover damage 2d6 +2 dice 4 dice 3 # twice\r\n",
    ] {
        assert_eq!(steps(&bench, typed), clean, "{typed}");
    }
}

#[test]
fn a_mistake_names_its_line_and_the_nearest_word() {
    let mut bench = Bench::new("freeplay", FIELD);
    for (typed, advice) in [
        ("Anne shoots Big Bob", "\"Ann\""),
        ("Ann shoost Big Bob", "\"shoot\""),
        ("Ann shoots Big Bob with wepon", "\"weapon\""),
        ("Ann shoots Big Bob damge=1d6", "\"damage\""),
        ("Ann shoots Big Bob sight=cuver", "\"cover\""),
        ("Ann shoots Big Bob dice=1d6 dice 7", "a d6 cannot show 7"),
        ("Ann shoots Big Bob dice=2d6 dice 3", "takes 2 faces"),
        ("Ann shoots Big Bob dice 3", "not needed"),
        ("Ann shoots Big Bob answer ded", "\"dead\""),
        ("Ann moves to 30,2", "23.0 in too far"),
        ("Ann moves to nan,2", "\"nan\""),
        ("terain wall", "\"terrain\""),
        ("terrain wall from 1,1", "no extent"),
        ("switch unit studs", "\"units\""),
        ("rules tomb", "new battle"),
        ("side Green ready-made Pirats", "\"Pirates\""),
        ("say \"oops", "not closed"),
        ("undo twice", "left over"),
        ("version 2", "version 2"),
    ] {
        let message = bench.refusal(&format!("\n{typed}"));
        assert!(message.starts_with("orders, line 2:") && message.contains(advice), "{typed}: {message}");
    }
}

#[test]
fn objections_are_waived_results_marked_and_steps_undone() {
    let mut bench = Bench::new("freeplay", FIELD);
    assert_eq!(bench.run("Ann moves via 2,20 to 8,20 anyway").piece("Ann").at(), Some(Point::new(8.0, 20.0, 0.0)));
    assert!(!bench.run("Ann shoots Big Bob anyway killing Big Bob").piece("Big Bob").is_alive());
    assert!(bench.run("undo").piece("Big Bob").is_alive());
    assert!(!bench.run("redo").piece("Big Bob").is_alive());
}

#[test]
fn a_squad_deploys_in_a_row_keeps_its_formation_and_fires_a_volley() {
    let armies = "side Red ready-made Pirates\nside Blue ready-made Knights";
    let mut bench =
        Bench::new("freeplay", &format!("{armies}\nplace Crew at 2,2\nplace Bowmen at 14,2\nstart\nCrew moves to 6,2"));
    let pose = bench.piece("Deckhand 3").placement.unwrap().pose;
    assert!(
        pose.at.distance(Point::new(6.0, 5.0, 0.0)) < Inches(1e-9) && pose.heading.away_from(Degrees(0.0)).0 < 1e-9
    );
    bench.run("Red Crew shoots Bowmen dice 3 1 6 2  6 1");
    assert_eq!([1, 2, 3, 4].map(|n| bench.piece(&format!("Archer {n}")).is_alive()), [false, true, true, true]);
}

#[test]
fn every_example_battle_runs() {
    let files = std::fs::read_dir(examples()).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "orders")).collect();
    assert!(!files.is_empty());
    for path in files {
        let mut bench = Bench::new("freeplay", "");
        assert_eq!(bench.attempt(Document::read(&path).unwrap().text()), Ok(()), "{}", path.display());
        assert!(bench.game.pieces().any(|piece| !piece.is_alive()), "{}", path.display());
    }
}

#[test]
fn garbled_lines_are_refused_or_carried_out_and_never_panic() {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    let oddities =
        ["", ",", ";", "=", "\"", "-1", "1e99", "nan", "0", "0,0", "99999999999", "\u{e9}", "width=0", "anyway"];
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
    for name in ["freeplay.orders", "legowars.orders"] {
        let document = Document::read(&examples().join(name)).unwrap();
        let lines: Vec<&str> =
            document.text().lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
        let words: Vec<&str> = lines.iter().flat_map(|line| line.split(' ')).collect();
        let (mut bench, mut refused) = (Bench::new("freeplay", ""), 0);
        for line in &lines {
            for _ in 0..8 {
                let mut garbled: Vec<&str> = line.split(' ').collect();
                let (at, stock) =
                    (random.random_range(0..garbled.len()), if random.random() { &oddities[..] } else { &words });
                garbled.splice(at..at + random.random_range(0..=1), stock.choose(&mut random).copied());
                let (game, referee) = (bench.game.clone(), Referee::new(bench.game.settings()).unwrap());
                refused += usize::from(bench.attempt(&garbled.join(" ")).is_err());
                bench.game = game;
                bench.referee = referee;
            }
            bench.run(line);
        }
        assert!(refused > lines.len() * 4, "{name}: only {refused} were refused");
    }
}
