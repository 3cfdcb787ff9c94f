use tabletop::Inches;

use crate::model::{Answer, Event, Placement};
use crate::testing::Bench;

/// Has the camera place a piece with this error.
fn blur(bench: &mut Bench, name: &str, error: f64) {
    let piece = bench.piece(name);
    let to = piece.placement.map(|placement| Placement { error: Inches(error), ..placement });
    let event = Event::Placed { piece: piece.id, to };
    bench.game.apply(&event);
}

/// Ann, whose weapon reaches 10 in and who moves 5, and Bob at a `distance` that is measured with this `error`.
fn duel(rules: &str, policy: &str, distance: f64, error: f64) -> Bench {
    let ann = if rules == "tome" { "with impact-pistol" } else { "as figure range=10 move=5" };
    let pieces = format!("spawn Ann {ann} at 0,2\nspawn Bob for Blue at {distance},2");
    let mut bench = Bench::new(rules, &format!("close-calls {policy}\nside Red\nside Blue\n{pieces}\nstart anyway"));
    blur(&mut bench, "Bob", error);
    bench
}

/// How the last order's close call was settled.
fn ruling(bench: &Bench) -> &'static str {
    let settled = bench.events.iter().find_map(|event| match event {
        Event::Said { text, .. } if text.0.contains("shooter's favour") => Some("favour"),
        Event::Rolled { roll, .. } if roll.purpose == "a close call" => Some("roll"),
        Event::Answered { question, answer: Answer::Choice(answer), .. } if question.0.contains("tape") => {
            Some(if *answer == "yes" { "tape: yes" } else { "tape: no" })
        }
        _ => None,
    });
    settled.unwrap_or("plain")
}

#[test]
fn a_policy_settles_half_an_inch_and_any_wider_doubt_goes_to_the_tape() {
    let cases = [
        (9.5, 0.4, ["plain", "plain", "plain"]),
        (9.8, 0.4, ["favour", "roll", "tape: yes"]),
        (10.3, 0.4, ["favour", "roll", "tape: no"]),
        (7.0, 3.3, ["favour", "tape: yes", "tape: yes"]),
        (9.0, 3.3, ["tape: yes", "tape: yes", "tape: yes"]),
        (10.4, 3.3, ["tape: yes", "tape: no", "tape: no"]),
        (10.6, 0.8, ["tape: no", "tape: no", "tape: no"]),
        (13.2, 3.3, ["tape: no", "tape: no", "tape: no"]),
    ];
    for rules in ["tome", "freeplay"] {
        for (distance, error, expected) in cases {
            let policies = ["shooters-favour", "roll-off", "use-the-tape"];
            let rulings = policies.map(|policy| ruling(duel(rules, policy, distance, error).run("Ann shoots Bob")));
            assert_eq!(rulings, expected, "{rules}: {distance} give or take {error}");
        }
    }
}

#[test]
fn a_shot_that_is_probably_too_far_kills_only_on_the_tapes_word() {
    let mut bench = duel("tome", "shooters-favour", 13.2, 3.3);
    let refusal = bench.refusal("Ann shoots Bob dice 6 6");
    assert!(refusal.contains("Is it within 10.0 in by the tape?") && refusal.contains("answer yes"), "{refusal}");
    assert!(bench.run("Ann shoots Bob").story().contains("Out of range"));
    assert!(bench.events.iter().any(|event| matches!(event, Event::Attack { p_hit: None, p_kill: None, .. })));
    assert!(!bench.run("undo\nAnn shoots Bob answer yes dice 6 6").piece("Bob").is_alive());
}

#[test]
fn a_volley_passes_over_a_target_that_is_probably_too_far() {
    let mut bench = duel("tome", "shooters-favour", 13.2, 3.3);
    bench.run("spawn Cy with impact-pistol at 8,2\nspawn Di with impact-pistol at 0,3");
    let [ann, cy, di, bob] = ["Ann", "Cy", "Di", "Bob"].map(|name| bench.piece(name).id);
    let volley = bench.referee.volley(&bench.game, &[ann, cy, di], &[bob]);
    assert_eq!(volley.iter().map(|order| order.actor).collect::<Vec<_>>(), [Some(cy)]);
}

#[test]
fn a_move_gets_half_an_inch_of_leeway_at_most_and_the_story_says_so() {
    for rules in ["tome", "freeplay"] {
        let mut bench = duel(rules, "shooters-favour", 30.0, 0.0);
        blur(&mut bench, "Ann", 3.0);
        assert!(bench.refusal("Ann moves by 0,5.6").contains("0.6 in too far"));
        assert!(bench.run("Ann moves by 0,5.4").story().contains("5.4 in, give or take 3.0 in, against 5.0 in"));
        assert_eq!(bench.run("undo\nAnn moves by 0,5").story(), "");
    }
}

#[test]
fn a_wide_error_does_not_stretch_an_arm() {
    for (rules, vehicle) in [("tome", "ground-small"), ("legowars", "small-vehicle")] {
        let pieces = format!("spawn Car as {vehicle} at 20,3\nspawn Ann at 14,3\nspawn Bob for Blue at 20,33");
        let mut bench = Bench::new(rules, &format!("side Red\nside Blue\n{pieces}\nstart anyway"));
        let objections = |bench: &Bench| bench.card("Ann embarks Car").objections;
        let exactly = objections(&bench);
        blur(&mut bench, "Ann", 6.0);
        assert!(!exactly.is_empty() && objections(&bench) == exactly, "{rules}");
    }
}
