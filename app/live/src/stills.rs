//! Choosing and saving the hands-free pictures that a report needs: each turn, and before and after each kill.

use std::time::Duration;

use battle::{Battle, CameraRecord, Photograph, PhotographId, SourceKind, TransactionId, files};
use media::MaskedFrame;
use rules::{Condition, Event};

use crate::Error;

/// A hand that pauses over the table is still too, but seldom for this long.
const REST: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct StillPicker {
    /// The last transaction looked at; none before the first picture.
    read_to: Option<TransactionId>,
    /// The story has moved on since the last picture.
    due: bool,
    /// A model has been moved since the last picture.
    stale: bool,
    /// Someone has died, and no hand has come for the model yet.
    casualty: bool,
    /// When the table last came to rest, on the battle's clock.
    still_since: Option<Duration>,
}

impl StillPicker {
    /// Whether to keep the present frame.
    pub(crate) fn wants(&mut self, battle: &Battle, still: bool, kind: SourceKind) -> bool {
        let read_to = std::mem::replace(&mut self.read_to, battle.history().next_back().map(|last| last.id));
        self.due |= read_to.is_none();
        let latest = battle.history().rev().take_while(|transaction| read_to.is_some_and(|last| transaction.id > last));
        for event in latest.flat_map(|transaction| &transaction.events).collect::<Vec<_>>().into_iter().rev() {
            match event {
                Event::Moved { .. } => self.stale = true,
                Event::Turn { .. } | Event::Ended { .. } | Event::Attack { .. } => self.due |= self.stale,
                Event::Became { condition: Condition::Dead, .. } => self.casualty = true,
                _ => {}
            }
        }
        if !still && std::mem::take(&mut self.casualty) {
            self.due = true;
        }
        self.still_since = still.then(|| self.still_since.unwrap_or(battle.now()));
        let is_at_rest = self.still_since.is_some_and(|since| battle.now() >= since + REST);
        let keep = kind == SourceKind::Photograph || (self.due && is_at_rest);
        if keep {
            self.due = false;
            self.stale = false;
        }
        keep
    }
}

/// Saves a picture as the battle's next still, and gives its name. That is to be logged before another is saved.
pub(crate) fn save_still(battle: &Battle, frame: &MaskedFrame) -> Result<String, Error> {
    let name = format!("stills/{:04}.jpg", battle.last_file_number("stills") + 1);
    media::save_still(&files::inside(battle.folder(), &name)?, frame).map_err(Error::writing)?;
    Ok(name)
}

/// Logs a still, and that the battle has had the `photograph` that it is of.
pub(crate) fn log_still(battle: &mut Battle, still: String, photograph: Option<PhotographId>) {
    match photograph {
        Some(id) => battle.log_photograph(Photograph { id, still: Some(still), is_accepted: false }),
        None => battle.log_camera_record(battle.now(), CameraRecord::Still(still)),
    }
}

#[cfg(test)]
mod tests {
    use rules::Settings;

    use super::*;

    #[test]
    fn a_hand_that_pauses_is_waited_out() {
        let folder = tempfile::tempdir().unwrap();
        let mut battle = Battle::create(&folder.path().join("battle"), Settings::new("freeplay"), 0).unwrap();
        let mut stills = StillPicker::default();
        let is_kept = |tenths: &u64| {
            battle.advance_to(Duration::from_millis(tenths * 100));
            stills.wants(&battle, matches!(tenths, 5..15 | 30..), SourceKind::Video)
        };
        assert_eq!((0..100).filter(is_kept).collect::<Vec<_>>(), [50]);
    }
}
