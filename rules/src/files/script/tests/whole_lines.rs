//! Lines as people type them: the ordinary ones are read as they were meant, and the doubtful ones are refused.

use tabletop::{Inches, Point};

use super::steps;
use crate::files::Step;
use crate::model::{Event, SideId};
use crate::testing::Bench;

fn field() -> Bench {
    let pieces = "spawn Ann for Red at 10,4 with gyro-rifle\nspawn Bob for Blue at 10,14\nspawn Cy for Blue at 12,14";
    Bench::new("tome", &format!("side Red\nside Blue\n{pieces}\nspawn Eve at 40,30 with cutlass\nstart"))
}

#[test]
fn ordinary_forms_mean_what_the_plain_ones_do() {
    let bench = field();
    for (typed, plain) in [
        ("roll 3 d6", "roll 3d6"),
        ("roll 2 D 6 \u{2013} 1", "roll 2D6-1"),
        ("explode at 10,14 2 d10", "explode at 10,14 damage=2d10"),
        ("Ann contests Bob 2 d6 against 2 d8", "Ann contests Bob dice=2d6 against=2d8"),
        ("Ann moves via 11,5 via 12,6 to 12,7", "Ann moves via (11,5) (12,6) to (12, 7)"),
        ("Ann moves by 3,6 studs", "Ann moves by 1,2"),
        ("Ann moves by 0,4 in", "Ann moves by 0,4\""),
        ("Ann moves by 5.08cm,0", "Ann moves by 2,0"),
        ("Ann moves by \u{2013}1,\u{2212}2 facing \u{2013}90\u{b0}", "Ann moves by -1,-2 facing 270 degrees"),
        ("table 6 x 4 ft", "table 72x48"),
        ("table 6' by 4'", "table 72 \u{d7} 48"),
        ("table 120 x 90 cm", "table 120cm x 90cm"),
        ("limit 500 points", "limit 500"),
        ("title The Raid (part 2)", "title \"The Raid (part 2)\""),
        ("title (Not) 'Tis the season # a comment", "title \"(Not) 'Tis the season\""),
        ("title Game night #3", "title 'Game night #3' #quoted"),
        ("say Good game :)", "say \"Good game :)\""),
        ("spawn Trooper #2 for Blue at 5,5 with cutlass", "spawn \"Trooper #2\" with a cutlass at 5,5 side=blue"),
        ("spawn Rex (old) 5,5", "spawn name=\"Rex (old)\" at 5,5"),
        ("edit Ann name=Trooper #2", "edit Ann name=\"Trooper #2\""),
        ("side The Red Army", "side \"The Red Army\""),
        ("side Team Rocket team 2", "side \"Team Rocket\" team 2"),
        ("side Gold Army army army (1).toml", "side \"Gold Army\" army \"army (1).toml\""),
        ("side Gold army army (1).toml team 1", "side Gold team 1 army \"army (1).toml\""),
        ("side Gold ready made Raiders", "side Gold ready-made Raiders"),
        ("Ann shoots Bob #first \"blood", "Ann shoots Bob"),
        ("Ann shoots Bob dice 4 #2nd try", "Ann shoots Bob dice 4"),
        ("#3 is a comment", ""),
    ] {
        assert_eq!(steps(&bench, typed), steps(&bench, plain), "{typed}");
    }
    let table = Bench::new("tome", "table 120 x 90 cm").game.settings().table;
    assert_eq!((table.width.rounded(), table.depth.rounded()), (Inches(47.24), Inches(35.43)));
}

#[test]
fn names_keep_their_marks_and_are_found_by_them() {
    let mut bench = field();
    bench.run("spawn Trooper at 1,1\nspawn Trooper #2 at 2,2\nspawn Rex (old) at 3,3\nspawn Bob's dog at 4,4");
    bench.run("kill Trooper #2, Rex (old) and Bob\u{2019}s dog # all three");
    let alive = ["Trooper", "Trooper #2", "Rex (old)", "Bob's dog"].map(|name| bench.piece(name).is_alive());
    assert_eq!(alive, [true, false, false, false]);
    assert!(!bench.run("spawn Zo\u{eb}\nkill Zoe\u{308}").piece("Zo\u{eb}").is_alive());
    assert!(bench.refusal("kill Trooper #3").contains("could belong to the words before it, or start a comment"));
}

#[test]
fn doubtful_lines_are_refused_with_both_readings() {
    let mut bench = field();
    bench.run("spawn Bob at 20,20\nspawn Heavy Armor 2\nspawn \"Rex count 3\"");
    for (typed, readings) in [
        ("Ann contests Bob 2 d6", ["be Bob 2", "Bob and 2d6"]),
        ("spawn Rex count 3", ["part of the name", "count=3"]),
        ("roll 2d6 1d10", ["keep one", "+"]),
        ("Ann shoots Bob Cy", ["keep one", "comma"]),
        ("kill Bob Cy", ["keep one", "comma"]),
        ("Ann moves by 0,2 by 2,0", ["keep one", "via"]),
        ("place Ann at 12,5 4,5", ["keep one", "12.5,4.5"]),
        ("place Ann at 12,5,4,5", ["several spots", "decimal commas"]),
        ("place Ann Bob", ["at Bob", "comma"]),
        ("explode at 1,1 radius=2,5", ["two numbers", "2.5"]),
        ("edit Ann name=Big Bob", ["remove it", "quotes"]),
        ("place Ann at 30cm,20", ["20 in", "20 cm"]),
        ("table 120 cm x 90", ["90 in", "90 cm"]),
        ("terrain wall from 10,20 to 30,20 cm", ["could be in inches", "30,20 cm"]),
        ("terrain hill from 1,1 to 5,1 to 5,5", ["corners", "strip"]),
        ("terrain wall corners 1,1 5,1 5,5 width 1", ["corners", "strip"]),
        ("limit 1.000", ["1000", "or 1"]),
        ("limit 2,500 points", ["2500", "or 2.5"]),
        ("spawn Rex cost=1.000", ["1000", "or 1"]),
        ("title Game night #final", ["belong", "comment"]),
        ("spawn Trooper #B for Blue", ["belong", "comment"]),
        ("side Gold army", ["path", "side's name"]),
        ("wait until 5", ["clock", "how long"]),
        ("Ann shoots Bob dice 4 3; Ann shoots Cy dice 5 2", ["its own order", "volley"]),
    ] {
        let message = bench.refusal(typed);
        assert!(readings.iter().all(|reading| message.contains(reading)), "{typed}: {message}");
    }
}

#[test]
fn a_clause_that_would_be_lost_is_refused() {
    let mut bench = field();
    for (typed, advice) in [
        ("Ann shoots Bob via 3,3", "attack takes no waypoints"),
        ("Ann shoots Bob facing 90", "attack takes no heading"),
        ("Ann shoots Bob 4", "\"4\" stands alone"),
        ("Ann shoots Bob stories=2", "no bearing"),
        ("Ann shoots Bob cover no cover", "both give the cover"),
        ("Ann moves to 10,6 with gyro-rifle", "move takes no item"),
        ("Ann moves to 10,6 obstacles=-1", "give a number from 0"),
        ("Ann moves to 10,6 killing Bob", "takes no marked result"),
        ("Ann ends turn", "\"Ann\" would be lost"),
        ("Ann, Eve shoot Bob", "Eve has no legal shot"),
        ("Ann gives Eve to Blue", "only an item"),
        ("kill Bob move=3", "no kill option"),
        ("kill Bob, Bob", "in the list already"),
        ("edit Ann name", "no value"),
        ("edit Ann for Blue", "no edit option"),
        ("spawn Rex facing 90", "needs a spot"),
        ("spawn Rex at 5,5 2", "stands alone"),
        ("spawn Rex with", "item is missing"),
        ("give Ann to", "leads to nothing"),
        ("terrain hill from 1,1 to 5,5,3", "give it a height"),
        ("side Gold team 1 team 2", "both give the team"),
        ("side Gold gold.toml", "looks like a file"),
        ("terrain wall from 1,1 to 5,5 height 1 height 2", "both give the height"),
        ("explode at 10,14 answer Bob Cy", "Cy"),
    ] {
        let message = bench.refusal(typed);
        assert!(message.contains(advice), "{typed}: {message}");
    }
}

#[test]
fn a_wall_bends_and_can_close_round_a_yard() {
    let covers = |line: &str, spots: [(f64, f64); 4]| {
        let game = Bench::new("tome", line).game;
        spots.map(|(x, y)| game.terrain().values().any(|wall| wall.outline.contains(Point::new(x, y, 0.0))))
    };
    let bent = "terrain wall from 10,20 to 30,20 to 30,30 width 1";
    assert_eq!(covers(bent, [(20.0, 20.4), (30.4, 19.6), (29.6, 29.9), (28.0, 22.0)]), [true, true, true, false]);
    let yard = "terrain wall from 0,0 to 9,0 to 9,9 to 0,9 to 0,0 width 1";
    assert_eq!(covers(yard, [(4.0, 0.4), (-0.4, -0.4), (0.4, 5.0), (4.0, 5.0)]), [true, true, true, false]);
}

#[test]
fn a_word_is_what_its_verb_has_a_use_for() {
    let mut bench = field();
    bench.run("terrain water from 30,0 to 32,9\nedit Cy squad=Blue");
    assert_eq!(bench.action("Ann moves by 0,1 water").orders[0].toggle("water"), Some(true));
    assert_eq!(bench.run("give Ann to Blue").piece("Ann").side, Some(SideId(1)));
}

#[test]
fn a_blast_by_the_rules_reaches_as_far_as_its_typed_radius() {
    let mut bench = field();
    bench.run("explode at 30,10 radius=9 damage=3d10");
    let rings =
        bench.events.iter().find_map(|event| if let Event::Blast { rings, .. } = event { rings.last() } else { None });
    assert_eq!(rings, Some(&Inches(9.0)));
    let caught = |line| bench.card(line).caught.len();
    assert_eq!([caught("explode at 10,7 radius=2 3d10"), caught("explode at 10,7 3d10")], [0, 1]);
}

#[test]
fn each_order_of_a_line_adds_to_its_marked_result() {
    let bench = field();
    let [Step::Act { action, .. }] = &*steps(&bench, "Ann shoots Bob killing Bob; Eve shoots Cy killing Cy") else {
        panic!("one action")
    };
    assert_eq!(action.marked, Some(vec![bench.piece("Bob").id, bench.piece("Cy").id]));
}

#[test]
fn namesakes_are_told_apart_by_number_and_never_guessed_between() {
    let mut bench = field();
    bench.run("terrain wall from 1,1 to 5,1\nterrain wall from 1,9 to 5,9\nedit Cy name=Bob");
    assert!(bench.refusal("remove Wall").contains("could be Wall 1 or Wall 2"));
    assert!(bench.refusal("kill Bob").contains("could be Bob 1 or Bob 2"));
    bench.run("remove Wall 2\nkill Bob 2");
    assert_eq!(bench.game.terrain().keys().map(|id| id.0).collect::<Vec<_>>(), [1]);
    assert_eq!(bench.game.pieces().map(|piece| piece.is_alive()).collect::<Vec<_>>(), [true, true, false, true]);
    assert!(bench.attempt("remove Wall 1").is_err() && bench.attempt("remove Wall").is_ok());
}
