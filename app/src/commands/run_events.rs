//! A battle's events on standard output, as they happen.

use battle::{Battle, Origin};
use live::{Listener, RunEvent};
use rules::Event;
use serde::Serialize;
use serde_json::json;

use super::Output;
use crate::failure::Failure;

#[derive(Serialize)]
struct Line<'a> {
    time_s: f64,
    transaction: u32,
    #[serde(flatten)]
    event: &'a Event,
}

/// Runs `play` with a listener that prints each event. The battle is played out even if nobody reads it to the end.
pub(super) fn printing<T>(
    output: Output,
    play: impl FnOnce(&mut Listener<'_>) -> Result<T, live::Error>,
) -> Result<T, Failure> {
    let mut printed = Ok(());
    let played = play(&mut |battle, event| {
        if printed.is_ok() {
            printed = print(output, battle, event);
        }
        Ok(())
    })?;
    match printed {
        Ok(()) | Err(Failure::ReaderLeft) => Ok(played),
        Err(failure) => Err(failure),
    }
}

fn print(output: Output, battle: &Battle, event: RunEvent<'_>) -> Result<(), Failure> {
    let (game, time_s) = (battle.game(), battle.now().as_millis() as f64 / 1000.0);
    match event {
        RunEvent::Warning(warning) => output.warn(warning),
        RunEvent::Undone(undone) => {
            let line = json!({"time_s": time_s, "transaction": undone.id, "event": "undone"});
            if output.json || undone.origin != Origin::Sighting {
                output.show(&line, format!("Undone: {}", game.say(&undone.caption)))?;
            }
        }
        RunEvent::Done(done) if output.json => {
            for event in &done.events {
                let said = match *event {
                    Event::Said { ref text, aside } => Some(Event::Said { text: game.say(text).into(), aside }),
                    _ => None,
                };
                output.show(&Line { time_s, transaction: done.id.0, event: said.as_ref().unwrap_or(event) }, "")?;
            }
        }
        RunEvent::Done(done) if done.is_told() => {
            output.show(&(), done.story_citing(game, rules::Objection::with_id))?
        }
        RunEvent::Done(_) => {}
    }
    Ok(())
}
