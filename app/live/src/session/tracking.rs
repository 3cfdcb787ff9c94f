//! The vision thread: tracks the newest frames and tells the battle.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use battle::{Footing, Rig};
use tabletop::Sighting;
use vision::Frame;

use super::Shared;
use crate::lookout::Lookout;

/// After this long with no frame, the last sightings are weighed again: tags may have been bound to pieces since.
const SILENCE: Duration = Duration::from_millis(250);

/// One frame from each of a rig's cameras that has one.
pub(super) struct Job {
    pub(super) rig: Arc<Rig>,
    pub(super) frames: Vec<Option<Frame>>,
    pub(super) footing: Footing,
}

pub(super) fn run(shared: &Shared) {
    let mut watching: Option<(Arc<Rig>, Lookout)> = None;
    let mut last: Option<(Vec<Sighting>, Footing)> = None;
    loop {
        let waited =
            shared.work.wait_timeout_while(shared.state(), SILENCE, |state| state.job.is_none() && !state.closing);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        if state.closing {
            return;
        }
        let (job, is_set_up) = (state.job.take(), state.is_set_up);
        let is_cut_off = state
            .health
            .feeds
            .first()
            .is_none_or(|feed| !matches!(feed.state, vision::FeedState::Running | vision::FeedState::Ended));
        drop(state);
        match (job, &last) {
            (Some(job), _) => {
                watching.take_if(|(rig, lookout)| !Arc::ptr_eq(rig, &job.rig) && !lookout.watches(&job.rig));
                let (_, lookout) =
                    watching.get_or_insert_with(|| (Arc::clone(&job.rig), Lookout::new(&job.rig, is_set_up)));
                last = Some((watch(shared, lookout, &job), job.footing));
            }
            (None, Some((sightings, footing))) => remind(shared, if is_cut_off { &[] } else { sightings }, *footing),
            (None, None) => {}
        }
    }
}

fn watch(shared: &Shared, lookout: &mut Lookout, job: &Job) -> Vec<Sighting> {
    lookout.brief(&shared.battle());
    let report = lookout.look(&job.frames);
    let keep = shared.state().health.keep;
    let mut battle = shared.battle();
    let before = battle.revision();
    let still = lookout.tell(&mut battle, &report, job.footing, keep);
    let mut changed = battle.revision() != before;
    drop(battle);

    let (shown, mask) = (job.frames.first().and_then(Option::as_ref), lookout.mask());
    let mut state = shared.state();
    if shown.is_some() {
        changed |= state.health.is_table_missing != mask.is_none();
        state.health.is_table_missing = mask.is_none();
        state.mask.clone_from(&mask);
    }
    if mask.is_some() {
        state.end_agreement();
    }
    // A camera that has lost the table keeps its last pose, so that rings stay where they were.
    let camera = report.cameras.into_iter().next().flatten().or_else(|| state.camera.clone());
    changed |= state.health.warnings != report.warnings || state.camera != camera;
    (state.camera, state.health.warnings) = (camera, report.warnings);
    drop(state);
    if changed {
        (shared.wake)();
    }
    if let Some((name, frame)) = still.zip(shown)
        && let Some(kept) = keep.of(frame, mask.as_ref())
        && let Err(error) = shared.keep_still(name, &kept)
    {
        shared.report(error);
    }
    report.sightings
}

fn remind(shared: &Shared, sightings: &[Sighting], footing: Footing) {
    let mut battle = shared.battle();
    let before = battle.revision();
    battle.observe(sightings, footing);
    if battle.revision() != before {
        drop(battle);
        (shared.wake)();
    }
}
