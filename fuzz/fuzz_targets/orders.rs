//! Every line of an orders file is refused or played to its end, and leaves a game that can be shown.
#![no_main]

use std::error::Error;

use rules::{Action, Cup, Event, Game, Progress, Referee, Replies, Script, Settings, Step};
use text::Document;

/// More needs than any one action has.
const ENDLESS: usize = 100_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut script) = Document::decode("orders", bytes).map(Script::new) else { return };
    let mut game = Game::new(Settings::new(script.ruleset().unwrap_or("freeplay")));
    let mut referee = Referee::new(game.settings()).unwrap();
    // A refused line does not end the run, so that one input tries many.
    while let Some(step) = script.next_step(&referee, &game).transpose() {
        let Some(events) = step.ok().and_then(|step| events(step, &referee, &game).ok()) else { continue };
        game.extend(&events);
        if events.iter().any(|event| matches!(event, Event::Agreed { .. })) {
            let Ok(agreed) = Referee::new(game.settings()) else { return };
            referee = agreed;
        }
    }
    referee.status(&game);
    game.pieces().take(20).for_each(|piece| drop(referee.sheet(&game, piece.id)));
});

fn events(step: Step, referee: &Referee, game: &Game) -> Result<Vec<Event>, Box<dyn Error>> {
    Ok(match step {
        Step::Act { action, replies } => settle(&action, replies, referee, game)?,
        Step::Edit { events, .. } => events,
        Step::Muster { side, army } => referee.muster(game, side, &army)?,
        _ => Vec::new(),
    })
}

fn settle(action: &Action, mut replies: Replies, referee: &Referee, game: &Game) -> Result<Vec<Event>, Box<dyn Error>> {
    let (mut answers, mut cup) = (Vec::new(), Cup::new(1, 0));
    while answers.len() < ENDLESS {
        let Progress { events, need, .. } = referee.resolve(game, action, &answers)?;
        let Some(need) = need else { return Ok(events) };
        answers.push(replies.answer(game, &need)?.unwrap_or_else(|| need.answer_with(&mut cup)));
    }
    panic!("{action:?} never ends");
}
