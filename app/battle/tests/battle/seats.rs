//! What a seat may do, whom the log credits, and commands that come too late.

use brikscope_battle::{Author, Battle, Command, Error};
use rules::{Action, Answer, Army, Design, Need, Order, PieceId, Recruit, Settings, SideId, options, verbs};
use tabletop::Point;

use crate::table::{ANN, FOES, Table, grenade, shot, spot};

const RED: Author = Author::Seat(SideId(0));
const BLUE: Author = Author::Seat(SideId(1));

fn send(table: &mut Table, author: Author, command: Command) -> Result<(), Error> {
    let seen = Some(table.battle.story_version());
    table.battle.run(Command::From { author, seen, command: command.into() })
}

fn declare(order: Order) -> Command {
    Command::Declare(Action::from(order).anyway())
}

#[test]
fn a_seat_can_do_nothing_for_another_side_or_by_hand() {
    let mut table = Table::new();
    let before = table.battle.revision();
    let mut boosted = shot();
    boosted.stats.insert("skill".into(), "9d6".to_owned());
    let as_host = Command::From { author: Author::Host, seen: None, command: Command::PackUp.into() };
    for (author, command) in [
        (BLUE, declare(shot())),
        (BLUE, declare(Order::new(verbs::END_TURN))),
        (BLUE, Command::All(vec![Command::PinAll(vec![(FOES[0], spot(1.0, 1.0)), (ANN, spot(2.0, 2.0))])])),
        (RED, declare(Order::new(verbs::KILL).by(ANN).at(FOES[0]))),
        (RED, Command::Declare(Action::from(shot()).anyway().marking(FOES.to_vec()))),
        (RED, declare(boosted)),
        (RED, declare(Order::new("concede").option(options::SIDE, "Blue"))),
        (RED, declare(Order::new("blast").at(FOES[0]))),
        (RED, Command::Undo),
        (RED, Command::Seed(1)),
        (RED, as_host),
    ] {
        assert!(send(&mut table, author, command.clone()).is_err(), "{command:?}");
    }
    assert_eq!(table.battle.revision(), before);
    send(&mut table, RED, declare(Order::new("concede"))).unwrap();
    assert_eq!(table.battle.game().winners(), Some([SideId(1)].as_slice()));
}

#[test]
fn a_missed_grenade_is_the_other_seats_to_place_and_the_log_remembers_both() {
    let mut table = Table::new();
    send(&mut table, RED, declare(grenade())).unwrap();
    for command in [Command::RollForMe, Command::Cancel, declare(Order::new(verbs::ATTACK).by(FOES[0]).at(ANN))] {
        assert!(send(&mut table, BLUE, command).is_err());
    }
    send(&mut table, RED, Command::Answer(Answer::Faces(vec![2]))).unwrap();
    let mut table = table.reopened();
    let Some(Need::Question(question)) = table.battle.pending().unwrap().progress.need.clone() else {
        panic!("no question")
    };
    assert!(send(&mut table, RED, Command::Answer(question.default.clone())).is_err());
    assert!(send(&mut table, RED, Command::Undo).is_err(), "the miss stands");
    send(&mut table, BLUE, Command::Answer(question.default)).unwrap();
    table.run(Command::Finish);

    let table = table.reopened();
    assert_eq!(table.battle.authors(table.battle.undoable().unwrap().id)[..2], [RED, BLUE]);
}

#[test]
fn a_seat_takes_back_its_own_move_but_only_the_host_takes_back_dice() {
    let mut table = Table::new();
    send(&mut table, RED, declare(Order::new(verbs::MOVE).by(ANN).to(spot(10.0, 7.0)))).unwrap();
    assert!(send(&mut table, BLUE, Command::Undo).is_err());
    send(&mut table, RED, Command::Undo).unwrap();
    assert_eq!(table.at(ANN), (10.0, 5.0));

    send(&mut table, RED, Command::All(vec![declare(shot()), Command::RollForMe])).unwrap();
    assert!(table.battle.pending().is_none() && send(&mut table, RED, Command::Undo).is_err());
    send(&mut table, Author::Host, Command::Undo).unwrap();
    assert!(table.battle.authors(table.battle.undoable().unwrap().id).is_empty());
}

#[test]
fn of_two_screens_that_end_the_same_turn_the_second_is_too_late() {
    let mut table = Table::new();
    let seen = Some(table.battle.story_version());
    table.tags.pop();
    table.watch(3.0);
    let end = |author| Command::From { author, seen, command: declare(Order::new(verbs::END_TURN)).into() };
    table.run(end(RED));
    assert!(matches!(table.battle.run(end(Author::Host)), Err(Error::Stale)));
    assert_eq!(table.battle.game().turn().side, Some(SideId(1)));
}

#[test]
fn a_grenade_that_misses_bare_ground_is_the_nearest_enemys_to_place() {
    let mut table = Table::new();
    send(&mut table, RED, declare(grenade().at(Point::new(12.0, 8.0, 0.0)))).unwrap();
    send(&mut table, RED, Command::Answer(Answer::Faces(vec![2]))).unwrap();
    assert!(table.battle.waits_for(SideId(1)) && !table.battle.waits_for(SideId(0)));
}

#[test]
fn no_seat_cuts_short_anothers_deployment_or_phase() {
    let folder = tempfile::tempdir().unwrap();
    let battle = Battle::create(folder.path(), Settings::new("legowars"), 1).unwrap();
    let mut table = Table { battle, tags: Vec::new(), folder };
    for (side, name) in [(0, "Red"), (1, "Blue")] {
        let army =
            Army { units: vec![Recruit::new(name, Design::new("spaceman", &[]))], ..Army::new(name, "legowars") };
        table.run(Command::Muster { side: SideId(side), army });
    }
    let start = || Command::All(vec![declare(Order::new(verbs::START)), Command::RollForMe]);
    send(&mut table, RED, Command::PinAll(vec![(PieceId(1), spot(5.0, 2.0))])).unwrap();
    assert!(send(&mut table, RED, start()).is_err());
    send(&mut table, BLUE, Command::PinAll(vec![(PieceId(2), spot(5.0, 30.0))])).unwrap();
    send(&mut table, RED, start()).unwrap();
    assert!([RED, BLUE].iter().all(|&seat| send(&mut table, seat, declare(Order::new(verbs::END_PHASE))).is_err()));
    send(&mut table, Author::Host, declare(Order::new(verbs::END_PHASE))).unwrap();
}
