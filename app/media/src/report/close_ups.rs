//! Pictures that players took themselves and put in the battle's folder, sorted into the story by the moment that
//! the log gives them, or else by their EXIF time.

use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::{Battle, files};
use jiff::civil::DateTime;
use vision::ExifTime;

use super::Beat;
use crate::CLOSE_UPS;

/// Those that the report has not shown yet, the next one last. One with no time comes after all the rest.
pub(super) struct CloseUps(Vec<(Duration, PathBuf)>);

impl CloseUps {
    /// The battle's close-ups that are pinned to none of the `beats`, and a note on each that leads out of its folder.
    pub(super) fn of(battle: &Battle, beats: &[Beat]) -> (Self, Vec<String>) {
        let (mut paths, mut notes) = (Vec::new(), Vec::new());
        match files::inside(battle.folder(), CLOSE_UPS) {
            Ok(folder) => {
                for path in vision::pictures_in(&folder).unwrap_or_default() {
                    match files::inside(&folder, path.file_name().unwrap_or_default()) {
                        Ok(path) => paths.push(path),
                        Err(error) => notes.push(format!("A close-up is left out: {error}.")),
                    }
                }
            }
            Err(error) => notes.push(format!("The close-ups are left out: {error}.")),
        }
        paths.retain(|path| !beats.iter().flat_map(|beat| &beat.edit.close_ups).any(|pinned| path.ends_with(pinned)));
        let mut dated: Vec<_> =
            paths.into_iter().map(|path| (ExifTime::read(&path).map(|taken| taken.local), path)).collect();
        dated.sort_by_key(|(taken, _)| taken.unwrap_or(DateTime::MAX));
        let timed = |taken: Option<DateTime>| taken.and_then(|local| battle.time_at(local)).unwrap_or(Duration::MAX);
        let logged = |path: &Path| battle.close_ups().iter().find(|(_, file)| path.ends_with(file)).map(|(at, _)| *at);
        let mut placed: Vec<_> =
            dated.into_iter().map(|(taken, path)| (logged(&path).unwrap_or_else(|| timed(taken)), path)).collect();
        placed.sort_by_key(|&(time, _)| time);
        placed.reverse();
        (Self(placed), notes)
    }

    /// Takes those from before `time` on the battle's clock.
    pub(super) fn before(&mut self, time: Duration) -> Vec<PathBuf> {
        std::iter::from_fn(|| self.0.pop_if(|(taken, _)| *taken < time)).map(|(_, path)| path).collect()
    }

    /// Takes all that are left.
    pub(super) fn rest(&mut self) -> Vec<PathBuf> {
        self.0.drain(..).rev().map(|(_, path)| path).collect()
    }
}
