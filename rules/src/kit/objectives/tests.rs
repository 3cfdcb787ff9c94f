use crate::model::{Scenario, SideId};
use crate::rulesets::RULESETS;
use crate::testing::Bench;

const ARMIES: &str = "side Red team 1\nside Blue team 2\nside Yellow team 1\nside Green team 2\nteam 1 The Axis\n\
    spawn Ann for Red at 20,16\nspawn Bob for Blue at 30,16\nspawn Yan for Yellow at 21,16\nspawn Gus for Green at 40,30";

impl Bench {
    /// Plays on to the next turn, or to the end.
    fn next_turn(&mut self) -> &mut Self {
        let round = self.game.turn().round;
        while self.game.turn().round == round && self.game.winners().is_none() {
            self.run("end turn anyway");
        }
        self
    }

    fn totals(&self) -> Vec<u32> {
        self.game.teams().iter().map(|team| self.game.points(team)).collect()
    }

    fn standing(&self) -> String {
        self.game.standing(&self.game.settings().objectives[0])
    }
}

#[test]
fn a_zone_scores_once_a_turn_for_the_one_team_in_it_and_most_points_win() {
    for info in RULESETS {
        let mut bench = Bench::new(info.key, ARMIES);
        bench.run("objective Old mill at 20,18 radius=3 points=2\nturns 3\nstart");
        assert_eq!(bench.next_turn().totals(), [2, 0], "{}", info.key);
        assert!(bench.story().contains("The Axis holds Old mill, for 2 points."), "{}", bench.story());
        assert_eq!(bench.run("place Bob at 20,21").next_turn().totals(), [2, 0]);
        assert_eq!(bench.standing(), "contested");
        assert_eq!(bench.run("kill Bob").next_turn().totals(), [4, 0]);
        assert_eq!((bench.game.turn().round, bench.game.winners()), (3, Some(&[SideId(0), SideId(2)][..])));
        assert_eq!(bench.run("end turn anyway").totals(), [4, 0]);
        assert!(bench.game.winners().is_some());
    }
}

#[test]
fn equal_points_are_a_draw_and_a_later_limit_plays_on() {
    let mut bench = Bench::new("freeplay", ARMIES);
    bench.run("objective Hill at 20,18\nobjective Well at 30,18\nturns 1\nstart");
    assert_eq!(bench.next_turn().game.winners(), Some(&[][..]));
    assert_eq!(bench.run("turns 2\nend turn\nplace Bob at 45,5").next_turn().totals(), [2, 1]);
}

#[test]
fn a_thing_is_picked_up_dropped_and_carried_off_under_every_ruleset() {
    for info in RULESETS {
        let mut bench = Bench::new(info.key, ARMIES);
        bench.run("objective Crate carry at 25,16 points=3\nstart\nYan moves to 24,16 anyway");
        assert_eq!((bench.standing().as_str(), bench.totals()), ("carried by Yan", vec![3, 0]), "{}", info.key);
        assert!(bench.run("Bob moves to 27,16 anyway\nkill Yan").story().contains("Yan drops Crate."));
        assert_eq!(bench.run("revive Yan\nplace Yan at 5,5").totals(), [0, 0]);
        bench.run("Bob moves to 25,16 anyway\nplace Bob at 25,34");
        assert_eq!(bench.next_turn().standing(), "carried off by Blue");
        assert_eq!(bench.run("kill Bob").next_turn().totals(), [0, 3]);
    }
}

#[test]
fn a_charge_counts_while_it_lives() {
    let mut bench = Bench::new("freeplay", ARMIES);
    assert_eq!(bench.run("objective protect Gus points=5\nstart").totals(), [0, 5]);
    assert_eq!(bench.run("kill Gus").totals(), [0, 0]);
    assert_eq!(bench.standing(), "lost");
    assert_eq!(bench.run("objective Gus none").game.settings().objectives, []);
}

#[test]
fn each_scenario_has_objectives_on_the_table_and_a_limit() {
    for scenario in Scenario::ALL {
        let mut bench = Bench::new("tome", ARMIES);
        bench.run(&format!("scenario {}\nstart", scenario.name()));
        let turns = bench.game.settings().turns.unwrap();
        assert!(!bench.game.settings().objectives.is_empty());
        (0..turns).for_each(|_| _ = bench.next_turn());
        assert!(bench.game.winners().is_some());
    }
}

#[test]
fn a_faulty_line_names_its_cause() {
    let mut bench = Bench::new("freeplay", ARMIES);
    for (line, advice) in [
        ("objective Hill", "has no place"),
        ("objective Hill at 99,5", "off the table"),
        ("objective Hill at 5,5 radius=0", "radius"),
        ("objective Hill at 5,5 points=1.5", "whole number"),
        ("objective Hill at 5,5 points=1 points=2", "points"),
        ("objective Hill at 5,5 raduis=3", "radius"),
        ("objective Crate carry at 5,5 radius=3", "only a zone"),
        ("objective protect Nobody", "piece"),
        ("objective Well none", "no objective"),
        ("turns 0", "from 1"),
        ("scenario King of the hil", "King of the hill"),
    ] {
        let why = bench.refusal(line);
        assert!(why.contains(advice), "{line}: {why}");
    }
}
