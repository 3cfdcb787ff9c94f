use super::*;
use crate::model::Event;

#[test]
fn t_1_7_t_7_1_a_strike_needs_touching_and_locks_until_a_death() {
    RULES.duel("with cutlass", "", 1.01).no("Ann strikes Bob", "T-7.1");
    let mut fight = RULES.duel("with cutlass", "/ spawn Al for Red at 5,10", 1.0);
    fight.ok("Ann strikes Bob dice 1 1");
    assert_eq!(fight.referee.status(&fight.game).guides.len(), 1);
    fight.ok("end turn").no("Bob shoots Al with gyro-rifle", "T-5.12").ok("kill Ann").may("Bob shoots Al");
}

#[test]
fn figures_on_tagged_bases_touch_from_further_off() {
    let mut fight = RULES.duel("with cutlass", "", 1.7);
    let based = ["Ann", "Bob"].map(|name| Event::Based { piece: fight.piece(name).id, based: true });
    fight.no("Ann strikes Bob", "T-7.1").game.extend(&based);
    fight.may("Ann strikes Bob");
}

#[test]
fn t_3_4_t_7_2_only_the_otherwise_unarmed_have_a_fist_and_only_one() {
    assert_eq!(RULES.duel("", "", 1.0).ok("Ann strikes Bob dice 2 6  2 6").rolls(), "1d6 1d6-1 1d6 1d6-1");
    RULES.duel("with club", "", 1.0).no("Ann strikes Bob with fist", "T-3.4");
    assert_eq!(RULES.faults("spaceman club fist"), "T-3.4");
}

#[test]
fn t_7_3_a_survivor_counters_in_each_combat_phase() {
    let mut fight = RULES.duel("with cutlass", "with cutlass", 1.0);
    assert_eq!(fight.ok("Ann strikes Bob dice 2 6").dead(), "Bob");
    assert_eq!(fight.ok("undo / Ann strikes Bob dice 2 5  2 6").dead(), "Ann");
    assert_eq!(fight.ok("undo / Ann strikes Bob dice 1 1 / end turn / Bob strikes Ann dice 1  2 6").dead(), "Bob");
}

#[test]
fn t_7_4_w_t6_two_weapons_alternate() {
    let two = "with energy-club, shortsword";
    let mut fight = RULES.duel(two, two, 1.0);
    assert_eq!(
        fight.ok("Ann strikes Bob with energy-club dice 6 2  6 2  6 2  6 2").rolls(),
        "1d6 1d10+2 1d6 1d10+2 1d6 1d6 1d6 1d6"
    );
    assert_eq!(fight.ok("undo / Ann strikes Bob with shortsword counter-with=shortsword dice 6 2  6 6").dead(), "Ann");
    assert_eq!(RULES.duel("with club", two, 1.0).ok("Ann strikes Bob dice 1 1").rolls(), "1d6 1d6");
    assert_eq!(RULES.duel(two, "with club", 1.0).ok("Ann strikes Bob dice 1 1 1").rolls(), "1d6 1d6 1d6");
}

#[test]
fn the_odds_of_an_exchange_count_counters_and_shields_that_break() {
    // Each blow kills 5/36, so the defender dies 5/36 + (31/36)^2 x 5/36.
    let fight = RULES.duel("with cutlass, cutlass", "with cutlass", 1.0);
    assert_eq!(fight.odds("Ann strikes Bob"), "5/6 11285/46656");
    assert!(fight.notes("Ann strikes Bob").contains("12% to kill Ann"));
    // The first blow breaks the shield 5/12 of the time, and only then can the second kill.
    assert_eq!(RULES.duel("with cutlass, cutlass", "with normal-shield", 1.0).odds("Ann strikes Bob"), "5/6 25/432");
}

#[test]
fn t_7_5_w_t7_each_further_attacker_costs_the_defender_two() {
    let gang = "spawn Thug for Red at 11,9.4 count=5 with cutlass".to_owned();
    let ring =
        (1..=5).map(|n| format!("place Thug {n} at 11,{}", 9.4 + 0.2 * f64::from(n))).collect::<Vec<_>>().join(" / ");
    let mut fight = RULES.battle(&format!("spawn Bob for Blue at 10.5,10 armor=2d10+1 with cutlass / {gang} / {ring}"));
    assert_eq!(fight.ok("Thug 1 strikes Bob dice 1  2 6").dead(), "Thug 1");
    for (thug, armor, skill) in [(2, "2d10-1", "1d6-2"), (3, "2d10-3", "1d6-4"), (4, "2d10-5", "1d6-6")] {
        assert_eq!(
            fight.ok(&format!("Thug {thug} strikes Bob dice 6 2 9 9  1")).rolls(),
            format!("1d6 1d6 {armor} {skill}")
        );
    }
    fight.no("Thug 5 strikes Bob", "T-7.5").round();
    assert!(fight.may("Thug 5 strikes Bob").notes("Thug 5 strikes Bob").contains("armor 2d10+1"));
}

#[test]
fn t_7_6_breaking_off_gives_each_enemy_one_free_strike() {
    let mut fight = RULES.duel("with cutlass, club", "/ spawn Al for Red at 11,11 with cutlass", 1.0);
    fight.ok("Ann strikes Bob dice 1 1 1 / Al strikes Bob dice 1 1 / end turn");
    assert_eq!(fight.ok("Bob moves to 10.8,10.2").rolls(), "");
    assert_eq!(fight.ok("Bob moves to 14,10 dice 2 5  1").rolls(), "1d6 1d6 1d6");
    fight.may("Bob shoots Ann");
    assert_eq!(
        (fight.ok("undo / Bob moves to 14,10 dice 2 6").dead(), fight.at("Bob")),
        ("Bob".to_owned(), [14.0, 10.0, 0.0])
    );
}

#[test]
fn t_7_7_w_t8_the_bonus_adds_to_both_totals_of_strikes_and_counters() {
    let pirate = "skill=1d6+2 cc-bonus=2 with shortsword";
    let mut fight = RULES.duel(pirate, "with powered-epaulets", 1.0);
    assert!(fight.odds("Ann strikes Bob").starts_with("5/6"));
    assert_eq!(fight.ok("Ann strikes Bob dice 3 2  3 2").rolls(), "1d6+4 1d6+2 1d6+2 1d6+1");
    assert_eq!(
        RULES.duel("with gyro-rifle, powered-epaulets", "", 1.0).ok("Ann shoots Bob dice 3 2").rolls(),
        "1d6 1d6+3"
    );
}

#[test]
fn t_7_8_vehicles_and_their_drivers_in_close_combat() {
    let beside = |unit: &str| {
        RULES.duel("with cutlass", &format!("as {unit} length=6 width=3 / {}", crew("Dan", "Blue", "Bob")), 2.0)
    };
    assert_eq!(beside("ground-small").ok("Ann strikes Dan dice 2  2").rolls(), "1d6-1 1d6-1");
    assert_eq!(beside("ground-small cabin=sealed").ok("Ann strikes Dan dice 2 6 1 1").rolls(), "1d6 1d6 2d10+4");
    assert_eq!(beside("ground-small").ok("Ann strikes Bob dice 1 / end turn / Bob moves by 5,0").rolls(), "");
    beside("flyer-small landed=on").no("Ann strikes Bob", "T-7.8");
}

#[test]
fn a_note_keeps_its_facts_when_the_odds_are_hidden() {
    let fight = RULES.duel("with cutlass", "with cutlass", 1.0);
    let counter = fight.card("Ann strikes Bob").notes.pop().unwrap();
    assert_eq!(counter.say(&fight.game, false).unwrap(), "Bob counters with Cutlass");
    assert_eq!(counter.say(&fight.game, true).unwrap(), "Bob counters with Cutlass; 12% to kill Ann");
}
