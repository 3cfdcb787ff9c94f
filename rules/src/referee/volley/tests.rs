use std::collections::BTreeMap;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::model::{Action, Answer, Dice, Handful, Need, Roll, SeededDice};
use crate::referee::Progress;
use crate::testing::Bench;

/// Red's A and B, who face Blue's X and Y.
fn skirmish(rules: &str, weapon: &str, armor: &str) -> Bench {
    let sides = [("A", "Red", "5,5"), ("B", "Red", "6,5"), ("X", "Blue", "5,9"), ("Y", "Blue", "6,9")];
    let spawn = |(name, side, at)| format!("spawn {name}1 for {side} {weapon} {armor} at {at}\n");
    Bench::new(rules, &format!("side Red\nside Blue\n{}start anyway", sides.map(spawn).concat()))
}

fn volley(bench: &Bench, shots: &[String], by_handfuls: bool) -> Action {
    let orders: Vec<_> = shots.iter().flat_map(|shot| bench.action(shot).orders).collect();
    Action { by_handfuls, ..Action::from(orders).anyway() }
}

/// The chance of each set of survivors, by trying every face of every die, and the most throws that it takes.
fn outcomes(bench: &Bench, action: &Action, answers: &[Answer]) -> (BTreeMap<Vec<bool>, f64>, usize) {
    let Progress { events, need } = bench.referee.resolve(&bench.game, action, answers).unwrap();
    let Some(Need::Rolls(rolls)) = need else {
        assert_eq!(need, None);
        let mut game = bench.game.clone();
        game.extend(&events);
        return (BTreeMap::from([(game.pieces().map(|piece| piece.is_alive()).collect(), 1.0)]), answers.len());
    };
    let longer = |falls: Vec<Vec<u16>>, sides: i32| {
        falls.iter().flat_map(|fall| (1..=sides as u16).map(|face| [&fall[..], &[face]].concat())).collect()
    };
    let falls = rolls.iter().flat_map(|roll| roll.dice.each()).fold(vec![Vec::new()], longer);
    let (mut all, mut most) = (BTreeMap::new(), 0);
    for fall in &falls {
        let (further, throws) = outcomes(bench, action, &[answers, &[Answer::Faces(fall.clone())]].concat());
        further.into_iter().for_each(|(alive, chance)| *all.entry(alive).or_default() += chance / falls.len() as f64);
        most = most.max(throws);
    }
    (all, most)
}

/// Gives the most throws that it takes by handfuls.
#[track_caller]
fn assert_same_odds(bench: &Bench, shots: &[String]) -> usize {
    let [(together, throws), (singly, _)] = [true, false].map(|way| outcomes(bench, &volley(bench, shots, way), &[]));
    let is_same = together.keys().eq(singly.keys()) && together.iter().all(|(key, p)| (p - singly[key]).abs() < 1e-9);
    assert!(is_same, "{shots:?}: {together:?} against {singly:?}");
    throws
}

#[test]
fn handfuls_give_the_same_odds_as_rolling_one_at_a_time() {
    let mut random = ChaCha8Rng::seed_from_u64(16);
    for _ in 0..8 {
        let mut pick = |among: &[&'static str]| among[random.random_range(0..among.len())];
        let bench = skirmish("freeplay", "", pick(&["armor=1", "armor=1d2"]));
        let shots = ["A1", "B1"].map(|shooter| {
            let (target, dice, damage) = (pick(&["X1", "Y1"]), pick(&["1d3", "2d2kl1"]), pick(&["1d3", "2d2>=2+1"]));
            format!("{shooter} shoots {target} dice={dice} need=2 damage={damage}")
        });
        assert!(assert_same_odds(&bench, &shots) <= 3);
    }
}

#[test]
fn a_volley_is_one_throw_to_hit_and_one_for_damage() {
    let shots = ["A1 shoots X1", "B1 shoots X1"].map(String::from);
    assert_eq!(assert_same_odds(&skirmish("tome", "with gyro-rifle", ""), &shots), 2);
    assert_eq!(assert_same_odds(&skirmish("legowars", "with gyro-pistol", ""), &shots), 1);
}

#[test]
fn the_second_throw_names_its_victims_and_shows_the_first() {
    let bench = skirmish("tome", "with gyro-rifle", "");
    let action = volley(&bench, &["A1 shoots X1", "B1 shoots Y1"].map(String::from), true);
    let Progress { events, need } = bench.referee.resolve(&bench.game, &action, &[Answer::Faces(vec![5, 6])]).unwrap();
    let Some(Need::Rolls(rolls)) = need else { panic!("{need:?}") };
    assert_eq!(
        Vec::from_iter(rolls.iter().flat_map(|roll| roll.victim)),
        ["X1", "Y1"].map(|name| bench.piece(name).id)
    );
    assert_eq!(events.iter().filter(|event| matches!(event, crate::Event::Rolled { .. })).count(), 2);
}

#[test]
fn faces_are_dealt_evenly_within_a_handful_whatever_their_order() {
    let roll = |need| Roll { dice: Dice::new(1, 6), ..Roll::new("to hit", None).needing(need) };
    let rolls = [roll(4), roll(3), roll(4), roll(4)];
    assert_eq!(Vec::from_iter(Handful::all(&rolls).iter().map(|handful| handful.rolls.len())), [3, 1]);
    let mut deals: BTreeMap<Vec<u16>, u32> = BTreeMap::new();
    for stream in 0..3000 {
        let [one, other] =
            [[1, 2, 6, 5], [6, 1, 2, 5]].map(|faces| Handful::deal(&rolls, &faces, &mut SeededDice::new(1, stream)));
        assert!(one == other && one[1] == 5, "{one:?} and {other:?}");
        *deals.entry(one).or_default() += 1;
    }
    assert!(deals.len() == 6 && deals.values().all(|count| count.abs_diff(500) < 70), "{deals:?}");
}

#[test]
fn orders_take_wargamers_notation_and_name_what_is_not() {
    let mut bench = Bench::new("freeplay", "side Red\nside Blue\nstart");
    for (line, total) in [
        ("roll 10d6>=4 dice 1 2 3 4 5 6 6 4 2 1", 5),
        ("roll 3d6 > 4 dice 4 5 6", 2),
        ("roll D66 dice 3 5", 35),
        ("roll 2d6! dice 6 3 6 1", 16),
        ("roll dice=4d6kh3 dice 1 6 2 5", 13),
        ("roll d% dice 57", 57),
    ] {
        let is_it = |event: &crate::Event| matches!(event, crate::Event::Rolled { total: it, .. } if *it == total);
        assert!(bench.run(line).events.iter().any(is_it), "{line}: {:?}", bench.events);
    }
    for line in ["roll 2d6!!", "roll 10d6<=3", "roll 4d6kh9", "roll 3d6r1", "roll dice=2d6x"] {
        assert!(bench.refusal(line).contains("4d6kh3"), "{line}: {}", bench.refusal(line));
    }
}
