//! Every line of an orders file is refused or played to its end, and leaves a game that can be shown.
#![no_main]

use std::error::Error;
use std::sync::LazyLock;

use rules::{Action, Event, Game, Progress, RULESETS, Referee, Replies, Script, SeededDice, Settings, Step};
use text::Document;

/// More needs than any one action has.
const ENDLESS: usize = 100_000;
/// An input is cut off after so many steps, since the parser gains more from many short runs than from a few long ones.
const MOST_STEPS: usize = 8;
/// What the seeds' names stand for, once a ruleset's weapon and vehicle are filled in.
const OPENING: &str = "side Red\nside Blue\nterrain wall Hedge from 15,12 to 25,12
    spawn Ann at 10,10 with WEAPON\nspawn Scout count=2 squad=Alpha at 12,8\nspawn Truck as VEHICLE at 5,5
    spawn Bob for Blue at 10,13\nspawn Trooper #2 for Blue at 13,14\nstart";

/// A small battle under each ruleset. Building a referee takes far longer than reading a line, so it is done once.
static BATTLES: LazyLock<Vec<(Referee, Game)>> =
    LazyLock::new(|| RULESETS.iter().map(|info| battle(info.key)).collect());

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&BATTLES), |bytes: &[u8]| {
    let Ok(mut script) = Document::decode("orders", bytes).map(Script::new) else { return };
    let rules = script.ruleset().unwrap_or("freeplay");
    let (first, game) = BATTLES.iter().find(|(referee, _)| referee.ruleset().key == rules).unwrap();
    let (mut game, mut later) = (game.clone(), None);
    script.lines();
    // A refused line does not end the run, so that one input tries several.
    for _ in 0..MOST_STEPS {
        let referee = later.as_ref().unwrap_or(first);
        let Some(step) = script.next_step(referee, &game).transpose() else { break };
        let Some(events) = step.ok().and_then(|step| events(step, referee, &game).ok()) else { continue };
        let switches = game.settings().switches.clone();
        game.extend(&events);
        if game.settings().switches != switches {
            later = Some(Referee::new(game.settings()).unwrap());
        }
    }
    let referee = later.as_ref().unwrap_or(first);
    referee.status(&game);
    for piece in game.pieces().take(8) {
        referee.piece_info(&game, piece.id);
    }
});

fn battle(rules: &str) -> (Referee, Game) {
    let (weapon, vehicle) = match rules {
        "freeplay" => ("weapon, explosive", "vehicle"),
        "legowars" => ("gyro-pistol", "medium-vehicle"),
        _ => ("gyro-pistol, grenade", "ground-medium"),
    };
    let mut game = Game::new(Settings::new(rules));
    let referee = Referee::new(game.settings()).unwrap();
    let mut script =
        Script::new(Document::new("opening", &OPENING.replace("WEAPON", weapon).replace("VEHICLE", vehicle)));
    while let Some(step) = script.next_step(&referee, &game).unwrap() {
        game.extend(&events(step, &referee, &game).unwrap());
    }
    (referee, game)
}

fn events(step: Step, referee: &Referee, game: &Game) -> Result<Vec<Event>, Box<dyn Error>> {
    Ok(match step {
        Step::Act { action, replies } => settle(&action, replies, referee, game)?,
        Step::Edit { events, .. } => events,
        Step::Muster { side, army } => referee.muster(game, side, &army)?,
        _ => Vec::new(),
    })
}

fn settle(action: &Action, mut replies: Replies, referee: &Referee, game: &Game) -> Result<Vec<Event>, Box<dyn Error>> {
    let (mut answers, mut cup) = (Vec::new(), SeededDice::new(1, 0));
    while answers.len() < ENDLESS {
        let Progress { events, need, .. } = referee.resolve(game, action, &answers)?;
        let Some(need) = need else { return Ok(events) };
        answers.push(replies.answer(game, &need)?.unwrap_or_else(|| need.answer_with(&mut cup)));
    }
    panic!("{action:?} never ends");
}
