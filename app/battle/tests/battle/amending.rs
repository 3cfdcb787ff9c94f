//! Striking a line out, or changing who died in it, leaves the game as if it had been so all along.

use std::fs;
use std::path::Path;

use brikscope_battle::{Amendment, Battle, Command, Fate, LOG_FILE, TransactionId};
use rules::{Event, PieceId, Script, Settings, Step};
use tempfile::TempDir;
use text::Document;

pub(crate) struct Fight {
    pub(crate) battle: Battle,
    folder: TempDir,
}

impl Fight {
    pub(crate) fn new(rules: &str, orders: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut fight = Self { battle: Battle::create(folder.path(), Settings::new(rules), 1).unwrap(), folder };
        fight.play(&format!("side Red\nside Blue\n{orders}"));
        fight
    }

    fn play(&mut self, orders: &str) {
        let mut script = Script::new(Document::new("orders", &orders.replace(" / ", "\n")));
        while let Some(step) = script.next_step(self.battle.referee(), self.battle.game()).unwrap() {
            let done = match step {
                Step::Act { action, replies } => self.battle.run(Command::Settle { action, replies }),
                Step::Edit { caption, events } => self.battle.log_events(caption, events),
                other => panic!("{other:?}"),
            };
            done.unwrap_or_else(|why| panic!("{}", script.problem(why)));
        }
    }

    fn line(&self, start: &str) -> TransactionId {
        self.battle.history().find(|line| line.story(self.battle.game()).starts_with(start)).expect(start).id
    }

    fn strike(&mut self, start: &str) {
        self.run(Command::Amend(Amendment::StrikeOut(self.line(start))));
    }

    fn overrule(&mut self, start: &str, name: &str, dies: bool) {
        self.run(Command::Amend(Amendment::Fate(self.line(start), Fate { piece: self.id(name), dies })));
    }

    /// Runs a command, and checks that the log gives back what it left.
    fn run(&mut self, command: Command) {
        self.battle.run(command).unwrap();
        let read = Battle::read(self.folder.path()).unwrap();
        assert!(read.history().eq(self.battle.history()) && read.game() == self.battle.game());
    }

    fn id(&self, name: &str) -> PieceId {
        self.battle.game().pieces().find(|piece| piece.name == name).expect(name).id
    }

    fn is_alive(&self, name: &str) -> bool {
        self.battle.game().piece(self.id(name)).unwrap().is_alive()
    }

    pub(crate) fn story(&self) -> Vec<String> {
        self.battle.history().filter(|line| line.is_told()).map(|line| line.story(self.battle.game())).collect()
    }

    fn version(&self) -> u64 {
        let log = fs::read_to_string(self.folder.path().join(LOG_FILE)).unwrap();
        serde_json::from_str::<serde_json::Value>(log.lines().next().unwrap()).unwrap()["version"].as_u64().unwrap()
    }

    #[track_caller]
    fn assert_is_as(&self, other: &Self) {
        assert_eq!(self.story(), other.story());
        assert_eq!(self.battle.game(), other.battle.game());
    }
}

const GUNMEN: &str = "spawn Ann for Red with gyro-pistol at 10,10 / spawn Amy for Red with gyro-pistol at 12,10
    spawn Abe for Red with gyro-pistol at 14,10 / spawn Bob for Blue at 12,14 / spawn Cy for Blue at 30,24
    start dice 6 1 / end phase";

fn shots(names: &[&str]) -> Fight {
    let shots: Vec<String> = names.iter().map(|name| format!("{name} shoots Bob anyway dice 6")).collect();
    Fight::new("legowars", &format!("{GUNMEN} / {}", shots.join(" / ")))
}

#[test]
fn a_struck_shot_gives_its_hit_points_back_and_undo_brings_it_back() {
    let mut fight = shots(&["Ann", "Amy"]);
    assert_eq!(fight.version(), 1);
    fight.strike("Ann shoots");
    fight.assert_is_as(&shots(&["Amy"]));
    assert!(fight.battle.changes().pieces.iter().any(|line| line.starts_with("Bob: ") && line.contains("→ 3")));
    assert_eq!(fight.version(), 2);
    fight.run(Command::Undo);
    fight.assert_is_as(&shots(&["Ann", "Amy"]));
    fight.run(Command::Redo);
    fight.assert_is_as(&shots(&["Amy"]));
    fight.run(Command::Undo);
    fight.run(Command::Undo);
    fight.assert_is_as(&shots(&["Ann"]));
}

#[test]
fn a_later_kill_that_rested_on_the_struck_hit_is_no_kill() {
    let mut fight = shots(&["Ann", "Amy", "Abe"]);
    assert!(!fight.is_alive("Bob"));
    fight.strike("Amy shoots");
    fight.assert_is_as(&shots(&["Ann", "Abe"]));
    assert!(fight.battle.changes().later_lines[0].starts_with("Now: Abe shoots Bob"));
    assert_eq!(fight.battle.changes().pieces.last().unwrap(), "Bob: stand it back up.");
}

const DUEL: &str = "spawn Ann for Red with gyro-rifle at 10,10 / spawn Amy for Red with gyro-rifle at 12,10
    spawn Bob for Blue with gyro-rifle at 12,20";

#[test]
fn a_move_after_a_struck_move_is_charged_from_where_the_piece_then_stood() {
    let mut fight = Fight::new("tome", &format!("{DUEL} / start anyway / Ann moves to 10,12 / Ann moves to 12,12"));
    fight.strike("Ann moves");
    fight.assert_is_as(&Fight::new("tome", &format!("{DUEL} / start anyway / Ann moves to 12,12 facing 0")));
}

#[test]
fn a_shot_that_a_struck_move_leaves_out_of_range_says_so() {
    let far = "spawn Ann for Red with gyro-pistol at 10,5 / spawn Bob for Blue at 10,20 / spawn Cy for Blue at 40,20";
    let mut fight = Fight::new("tome", &format!("{far} / start anyway / Ann moves by 0,4 / Ann shoots Bob dice 6 6"));
    fight.strike("Ann moves");
    assert!(fight.battle.changes().later_lines[0].contains("It now breaks a rule: 3.0 in too far"));
}

#[test]
fn sparing_the_last_man_takes_the_victory_back_and_killing_him_ends_it_again() {
    let mut fight = Fight::new("tome", &format!("{DUEL} / start anyway / Ann shoots Bob dice 6 6"));
    assert!(fight.battle.game().winners().is_some());
    fight.overrule("Ann shoots", "Bob", false);
    assert!(fight.is_alive("Bob") && fight.battle.game().winners().is_none());
    assert!(!fight.story().concat().contains("Bob dies"), "{:?}", fight.story());
    fight.overrule("Ann shoots", "Bob", true);
    assert!(!fight.is_alive("Bob") && fight.battle.game().winners().is_some());
}

#[test]
fn a_man_who_died_after_all_fires_no_later_shot() {
    let exchange =
        "spawn Cy for Blue at 40,30 / start anyway / Ann shoots Bob dice 1 / end turn / Bob shoots Ann dice 6 6";
    let mut fight = Fight::new("tome", &format!("{DUEL} / {exchange}"));
    fight.overrule("Ann shoots", "Bob", true);
    assert!(fight.is_alive("Ann") && !fight.is_alive("Bob"));
    assert!(fight.battle.changes().later_lines[0].starts_with("Falls away: Bob shoots Ann"));
    fight.run(Command::Undo);
    assert!(!fight.is_alive("Ann") && fight.is_alive("Bob"));
}

#[test]
fn a_spared_man_has_the_hit_points_that_he_had_before_the_blow() {
    let mut fight = shots(&["Ann", "Amy", "Abe"]);
    fight.overrule("Abe shoots", "Bob", false);
    let bob = |fight: &Fight| fight.battle.referee().piece_info(fight.battle.game(), fight.id("Bob")).stats;
    assert_eq!(bob(&fight), bob(&shots(&["Ann", "Amy"])));
    assert!(
        fight.story().last().unwrap().starts_with("Abe shoots Bob with the Gyro Pistol. Hit. Corrected: Bob lives.")
    );
}

#[test]
fn second_thoughts_about_a_fate_give_back_what_the_dice_said() {
    let mut fight = shots(&["Ann", "Amy"]);
    fight.overrule("Amy shoots", "Bob", true);
    assert!(!fight.story().last().unwrap().contains("left"));
    fight.overrule("Amy shoots", "Bob", false);
    fight.assert_is_as(&shots(&["Ann", "Amy"]));
}

#[test]
fn an_overruled_fate_outlasts_the_striking_of_an_earlier_line() {
    let mut fight = shots(&["Ann", "Amy"]);
    fight.overrule("Amy shoots", "Bob", true);
    fight.strike("Ann shoots");
    assert!(!fight.is_alive("Bob"));
}

#[test]
fn a_volleys_wasted_shot_has_its_own_die_when_it_is_needed_after_all() {
    let wounds =
        "spawn Al for Red with gyro-pistol at 9,10 / Al shoots Bob anyway dice 6 / Abe shoots Bob anyway dice 6";
    for face in [1, 6] {
        let volley = format!("Ann shoots Bob; Amy shoots Bob anyway dice 6 {face}");
        let mut fight = Fight::new("legowars", &format!("{GUNMEN} / {wounds} / {volley}"));
        assert!(fight.story().last().unwrap().contains("wasted"));
        fight.strike("Abe shoots");
        let volley = fight.battle.history().rfind(|line| line.is_told()).unwrap();
        let last = volley.events.iter().rfind(|event| matches!(event, Event::Rolled { .. })).unwrap();
        assert!(matches!(last, Event::Rolled { faces, .. } if *faces == [face]), "{last:?}");
        assert!(fight.battle.changes().rewrites.iter().all(|rewrite| rewrite.newly_rolled == 0));
    }
}

#[test]
fn pieces_that_joined_later_keep_their_numbers_and_their_orders() {
    let later =
        "start anyway / spawn Al for Red at 1,1 / spawn Zed for Red at 5,5 / Zed moves by 0,2 / Al moves by 0,1";
    let mut fight = Fight::new("tome", &format!("{DUEL} / {later}"));
    let zed = fight.battle.game().piece(fight.id("Zed")).unwrap().clone();
    fight.strike("Al joins");
    assert_eq!(fight.battle.game().piece(zed.id), Some(&zed));
    assert!(!fight.story().concat().contains("Al ") && !fight.story().concat().contains("someone"));
}

#[test]
fn a_move_that_took_the_go_from_the_other_side_can_be_struck_out() {
    let moving = GUNMEN.replace(" / end phase", " / Ann moves by 0,1");
    let mut fight = Fight::new("legowars", &format!("{moving} / Cy moves by 0,1 / Bob moves by 0,1 anyway"));
    fight.strike("Cy moves");
    fight.assert_is_as(&Fight::new("legowars", &format!("{moving} / Bob moves by 0,1")));
}

#[test]
fn a_turn_cannot_be_struck_out() {
    let mut fight = Fight::new("tome", &format!("{DUEL} / start anyway"));
    let start = fight.battle.undoable().unwrap().id;
    assert!(fight.battle.run(Command::Amend(Amendment::StrikeOut(start))).unwrap_err().to_string().contains("Undo"));
}

#[test]
fn every_line_of_a_version_1_battle_can_be_struck_out_and_brought_back() {
    for name in ["tome", "professionals", "legowars", "freeplay"] {
        let log =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/fixtures/version-1/{name}/{LOG_FILE}"));
        let mut battle = Battle::from_log(&fs::read(log).unwrap()).unwrap();
        let story: Vec<_> = battle.history().cloned().collect();
        for line in story.iter().filter(|line| line.can_be_struck()).step_by(3) {
            battle.run(Command::Amend(Amendment::StrikeOut(line.id))).unwrap();
            assert!(battle.history().all(|other| other.id != line.id));
            battle.run(Command::Undo).unwrap();
            assert!(battle.history().eq(&story), "{name}: {:?}", line.caption);
        }
    }
}

#[test]
fn a_version_1_move_is_charged_afresh_though_its_order_was_not_logged() {
    let moves = format!("{DUEL} / start anyway / Ann moves to 10,12 / Ann moves to 10,14");
    let log = fs::read_to_string(Fight::new("tome", &moves).folder.path().join(LOG_FILE)).unwrap();
    let without_basis = |line: &str| {
        let mut line: serde_json::Value = serde_json::from_str(line).unwrap();
        if let Some(done) = line.pointer_mut("/record/done") {
            done.as_object_mut().unwrap().remove("basis");
        }
        format!("{line}\n")
    };
    let mut battle = Battle::from_log(log.lines().map(without_basis).collect::<String>().as_bytes()).unwrap();
    let first = battle.history().nth_back(1).unwrap().id;
    battle.run(Command::Amend(Amendment::StrikeOut(first))).unwrap();
    let last = battle.history().rfind(|line| line.is_told()).unwrap();
    assert!(last.events.iter().any(|event| matches!(event, Event::Moved { path, .. } if path[0].y.0 == 10.0)));
}
