//! The window's playback.

use std::sync::mpsc;

use battle::Command;
use brikscope_media::{Happening, Replay};

use crate::skirmish::{BOB, Skirmish, level_at, seconds};

#[test]
fn scrubbing_either_way_shows_that_times_picture_and_game() {
    let mut skirmish = Skirmish::new();
    skirmish.film_for(0.0, 2);
    skirmish.film_for(10.0, 8);
    let kill = skirmish.shoot(14.0, true);
    let (wake, woken) = mpsc::channel();
    let mut replay = Replay::new(&skirmish.battle, true, move || _ = wake.send(())).unwrap();
    let entry = replay.entries().last().unwrap().clone();
    assert_eq!((entry.id, entry.kind, entry.at.as_secs_f64().round()), (kill, Happening::Kill, 6.0));
    for (at, clock, is_alive) in [(9.1, 17.1, false), (1.1, 1.1, true), (4.1, 12.1, true), (4.7, 12.7, true)] {
        while replay.view(seconds(at)).loading {
            woken.recv_timeout(seconds(60.0)).unwrap();
        }
        let view = replay.view(seconds(at));
        assert!(view.picture.unwrap().frame.luma()[0].abs_diff(level_at(clock)) <= 3, "the wrong picture at {at} s");
        assert_eq!(view.game.piece(BOB).unwrap().is_alive(), is_alive);
        assert!(replay.battle_time(seconds(at)).abs_diff(seconds(clock)) < seconds(0.05));
    }
    skirmish.battle.run(Command::Caption { id: kill, text: "Farewell".into() }).unwrap();
    skirmish.battle.run(Command::StarAt { time: replay.battle_time(seconds(7.0)), on: true }).unwrap();
    replay.refresh(&skirmish.battle).unwrap();
    assert_eq!(replay.view(seconds(7.0)).caption, "Farewell");
    assert!(replay.stars()[0].abs_diff(seconds(7.0)) < seconds(0.01));
}
