//! Undo, redo and Strike out with the camera watching: the log charges only the moves that stand.

use brikscope_battle::{Amendment, Command, Origin, Whereabouts};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rules::{Action, Event, Order, PieceId, verbs};
use tabletop::{Degrees, Inches, Offset, Point, Pose};

use crate::table::{ANN, FOES, Table, shot};

type Spot = (f64, f64);

const A: Spot = (10.0, 5.0);
const B: Spot = (7.0, 5.0);
const C: Spot = (7.0, 3.0);

impl Table {
    /// Stands a model's feet on a spot, facing `heading`, and lets the camera see it.
    fn stand(&mut self, piece: PieceId, (x, y): Spot, heading: Degrees) {
        let ahead = self.battle.tags().binding(piece).unwrap().offset.ahead;
        let feet = Pose { at: Point::new(x, y, 0.26), heading };
        self.tag(piece).pose = Pose { at: feet.point(Offset { ahead: -ahead, ..Offset::default() }), heading };
        self.watch(1.5);
    }

    fn carry(&mut self, piece: PieceId, to: Spot) {
        let heading = self.tag(piece).pose.heading;
        self.stand(piece, to, heading);
    }

    /// Each move that stands: its piece, and where it began and ended, to the inch.
    fn charged(&self) -> Vec<(PieceId, Spot, Spot)> {
        let whole = |at: Point| (at.x.0.round(), at.y.0.round());
        let charge = |event: &Event| match event {
            Event::Moved { piece, path, to, .. } => Some((*piece, whole(path[0]), whole(to.pose.at))),
            _ => None,
        };
        self.battle.history().flat_map(|line| &line.events).filter_map(charge).collect()
    }

    fn then(&mut self, command: Command) {
        self.run(command);
        self.watch(1.5);
    }

    fn awaits(&self, piece: PieceId) -> bool {
        matches!(self.battle.whereabouts(piece), Whereabouts::PutBack(_))
    }
}

#[test]
fn a_move_is_undone_with_the_turn_that_followed_it() {
    let mut table = Table::new();
    table.carry(ANN, B);
    table.stand(ANN, B, Degrees(180.0));
    table.then(Command::Undo);
    assert!(table.at(ANN) == A && table.awaits(ANN));
    table.stand(ANN, B, Degrees(0.0));
    table.tag(ANN).pose.heading = Degrees(45.0);
    table.watch(1.5);
    assert!(table.at(ANN) == A && table.awaits(ANN));
    table.carry(ANN, A);
    assert_eq!((table.charged(), table.battle.whereabouts(ANN)), (vec![], Whereabouts::Seen));
}

#[test]
fn two_moves_are_undone_and_put_back_for_nothing() {
    let mut table = Table::new();
    table.carry(ANN, B);
    table.carry(ANN, C);
    for back in [B, A] {
        table.then(Command::Undo);
        table.carry(ANN, back);
    }
    assert_eq!((table.charged(), table.at(ANN)), (vec![], A));
}

#[test]
fn a_move_that_is_put_back_and_redone_is_charged_once() {
    let mut table = Table::new();
    table.carry(ANN, B);
    table.then(Command::Undo);
    table.carry(ANN, A);
    table.then(Command::Redo);
    assert!(table.at(ANN) == B && table.awaits(ANN));
    table.carry(ANN, B);
    assert_eq!(table.charged(), [(ANN, A, B)]);
}

#[test]
fn a_move_that_is_made_again_by_hand_and_then_redone_is_charged_once() {
    let mut table = Table::new();
    table.carry(ANN, B);
    table.then(Command::Undo);
    table.carry(ANN, A);
    table.carry(ANN, B);
    table.then(Command::Redo);
    assert_eq!((table.charged(), table.at(ANN)), (vec![(ANN, A, B)], B));
}

#[test]
fn the_dead_do_not_move_when_their_death_is_redone() {
    let mut table = Table::new();
    table.then(Command::Declare(Action::from(shot()).marking(vec![FOES[0]])));
    table.then(Command::Undo);
    table.carry(FOES[0], (10.0, 14.0));
    table.then(Command::Redo);
    assert_eq!((table.charged(), table.dead()), (vec![], vec![FOES[0]]));
}

#[test]
fn a_move_made_while_the_end_of_the_turn_was_undone_is_in_that_turn() {
    let mut table = Table::new();
    table.play(Order::new(verbs::END_TURN));
    let turn = table.battle.game().turn().clone();
    table.then(Command::Undo);
    table.carry(ANN, B);
    table.then(Command::Redo);
    let table = table.reopened();
    let last: Vec<Origin> = table.battle.history().rev().take(2).map(|line| line.origin).collect();
    assert_eq!((last, table.battle.game().turn()), (vec![Origin::Order, Origin::Camera], &turn));
}

#[test]
fn a_struck_move_is_not_logged_again_when_the_battle_is_reopened() {
    let mut table = Table::new();
    table.carry(ANN, B);
    table.run(Command::Amend(Amendment::StrikeOut(table.battle.undoable().unwrap().id)));
    let mut table = table.reopened();
    table.watch(3.0);
    assert!(table.charged().is_empty() && table.awaits(ANN));
}

#[test]
fn a_corpse_that_was_carried_off_is_not_charged_when_it_is_revived_and_the_battle_reopened() {
    let mut table = Table::new();
    table.then(Command::Declare(Action::from(shot()).marking(vec![FOES[0]])));
    table.carry(FOES[0], (46.0, 2.0));
    table.then(Command::Undo);
    let mut table = table.reopened();
    table.watch(3.0);
    assert!(table.charged().is_empty() && table.awaits(FOES[0]));
}

/// What a player would keep on paper: the moves that stand, those undone, and where each model really is.
struct Paper {
    standing: Vec<(PieceId, Spot, Spot)>,
    undone: Vec<(PieceId, Spot, Spot)>,
    models: [Spot; 3],
}

const HOMES: [Spot; 3] = [(10.0, 5.0), (12.0, 5.0), (14.0, 5.0)];

impl Paper {
    fn logged(&self, piece: PieceId) -> Spot {
        let last = self.standing.iter().rfind(|(mover, ..)| *mover == piece);
        last.map_or(HOMES[piece.0 as usize - 1], |&(.., to)| to)
    }
}

#[test]
fn after_any_run_of_moves_turns_undos_redos_and_put_backs_only_the_moves_that_stand_are_charged() {
    for seed in 0..30 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (mut table, mut paper) = (Table::new(), Paper { standing: Vec::new(), undone: Vec::new(), models: HOMES });
        let mut steps = Vec::new();
        for fresh_y in 12..52 {
            let index = random.random_range(0..3);
            let piece = PieceId(index as u32 + 1);
            let step = random.random_range(0..10);
            steps.push((step, index));
            match step {
                // A move, to a spot that no piece has had. Whatever was undone is then given up.
                0..=2 => {
                    let to = (HOMES[index].0 + 10.0, f64::from(fresh_y) * 2.0);
                    paper.standing.push((piece, paper.logged(piece), to));
                    paper.models[index] = to;
                    paper.undone.clear();
                    table.carry(piece, to);
                }
                3 => table.stand(piece, paper.models[index], Degrees(random.random_range(0.0..360.0))),
                4 | 5 if !paper.standing.is_empty() => {
                    paper.undone.extend(paper.standing.pop());
                    table.then(Command::Undo);
                }
                6 if !paper.undone.is_empty() => {
                    paper.standing.extend(paper.undone.pop());
                    table.then(Command::Redo);
                }
                7 | 8 => {
                    paper.models[index] = paper.logged(piece);
                    let (x, y) = paper.models[index];
                    table.carry(piece, (x + random.random_range(-0.1..0.1), y + random.random_range(-0.1..0.1)));
                }
                _ => {
                    table = table.reopened();
                    table.watch(1.5);
                }
            }
            assert_eq!(table.charged(), paper.standing, "seed {seed}: {steps:?}");
            for (piece, model) in (1..).map(PieceId).zip(paper.models) {
                let (logged, at) = (paper.logged(piece), table.battle.game().piece(piece).unwrap().at().unwrap());
                assert!(at.plan_distance(Point::new(logged.0, logged.1, 0.0)) < Inches(0.3), "seed {seed}: {steps:?}");
                assert_eq!(table.awaits(piece), model != logged, "seed {seed}: {steps:?}");
            }
        }
    }
}
