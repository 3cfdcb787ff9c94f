//! The tracking thread: tracks the newest frames, tells the battle's owner, reads dice and saves stills.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use battle::{Battle, PhotographId, Rig, SourceKind};
use media::MaskedFrame;
use vision::{FeedState, Frame, Report};

use super::{Picture, Shared, SharedState};
use crate::battle_tracker::BattleTracker;
use crate::dice::DiceWatch;
use crate::following::Pointing;
use crate::photographs::Showing;
use crate::stills::{log_still, save_still};

/// After this long with no frame, the last sightings are weighed again: tags may have been bound to pieces since,
/// or pieces pointed out.
const SILENCE: Duration = Duration::from_millis(250);

/// One frame from each of a rig's cameras that has one.
pub(super) struct FrameSet {
    pub(super) rig: Arc<Rig>,
    pub(super) frames: Vec<Option<Frame>>,
    pub(super) kind: SourceKind,
    /// That of the first camera's [`Picture`].
    pub(super) serial: u64,
    /// The first camera's photograph, if it is one.
    pub(super) showing: Option<Showing>,
    /// The battle's latest photograph when its cameras were started.
    pub(super) latest: Option<PhotographId>,
}

impl FrameSet {
    fn photograph(&self) -> Option<PhotographId> {
        self.showing.as_ref()?.id
    }

    /// Has the owner take in what these frames show, unless a later photograph has come since.
    fn tell(&self, shared: &Shared, observe: impl FnOnce(&mut Battle) -> Result<(), battle::Error> + Send + 'static) {
        let current = [self.latest, self.photograph()];
        let told = shared.change(move |battle| {
            let is_current = battle.latest_photograph().is_none_or(|latest| current.contains(&Some(latest.id)));
            if is_current { observe(battle) } else { Ok(()) }
        });
        // Waiting keeps old observations from piling up behind a slow disk.
        shared.check(told.wait());
    }
}

pub(super) fn run(shared: &Shared) {
    let mut tracking: Option<(Arc<Rig>, BattleTracker)> = None;
    let mut last: Option<(Report, FrameSet)> = None;
    let (nothing, mut dice) = (Report::default(), DiceWatch::default());
    loop {
        let is_idle =
            |state: &mut SharedState| state.frame_set.is_none() && state.wanted_still.is_none() && !state.closing;
        let waited = shared.work.wait_timeout_while(shared.state(), SILENCE, is_idle);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let (frame_set, wanted_still) = (state.frame_set.take(), state.wanted_still.take());
        let (is_set_up, is_closing) = (state.is_set_up, state.closing);
        let first_feed = state.health.feeds.first();
        let is_fed = first_feed.is_some_and(|feed| matches!(feed.state, FeedState::Running | FeedState::Ended));
        drop(state);
        if let Some(kept) = wanted_still.and_then(|picture| picture.kept()) {
            keep_still(shared, &kept, None);
        }
        match (frame_set, &last) {
            _ if is_closing => return,
            (Some(frame_set), _) => {
                let (rig, is_stored) = (&frame_set.rig, frame_set.showing.as_ref().is_some_and(|it| it.is_stored));
                // The host has accepted what that photograph shows, and it must not be compared with the last again.
                if is_stored && last.as_ref().is_some_and(|(_, last)| last.showing != frame_set.showing) {
                    tracking = None;
                }
                let earlier =
                    tracking.take_if(|(watched, tracker)| !Arc::ptr_eq(watched, rig) && !tracker.watches(rig));
                let (_, tracker) = tracking.get_or_insert_with(|| {
                    let tracker = BattleTracker::new(rig, is_set_up || is_stored, Pointing::Clicked);
                    // The next photograph comes as a new rig, and is compared with the last.
                    let earlier = earlier.filter(|_| frame_set.kind == SourceKind::Photograph);
                    (
                        Arc::clone(rig),
                        if let Some((_, earlier)) = earlier { tracker.succeeding(earlier) } else { tracker },
                    )
                });
                let report = track(shared, tracker, &frame_set);
                read_dice(shared, &mut dice, &report, &frame_set);
                last = Some((report, frame_set));
            }
            (None, Some((report, frame_set))) => {
                let Some((_, tracker)) = &mut tracking else { continue };
                tracker.set_expectations(&shared.snapshot());
                let (reading, kind) = (tracker.reading(if is_fed { report } else { &nothing }), frame_set.kind);
                frame_set.tell(shared, move |battle| {
                    battle.observe(&reading, kind);
                    Ok(())
                });
            }
            (None, None) => {}
        }
        let is_due = shared.state().inspections.is_due();
        if let (true, Some((_, tracker)), Some((report, frame_set))) = (is_due, &tracking, &last) {
            inspect(shared, tracker, report, frame_set);
        }
    }
}

fn read_dice(shared: &Shared, dice: &mut DiceWatch, report: &Report, FrameSet { rig, frames, kind, .. }: &FrameSet) {
    let (SourceKind::Video, Some(Some(frame)), Some(camera)) = (kind, frames.first(), report.located(0)) else {
        return;
    };
    let wanted = shared.state().throw.as_ref().map(|&(number, _)| number);
    let landed = dice.watch(wanted, rig.table.size(), (frame, camera), report.still);
    if !landed.is_empty() {
        if let Some((_, dice)) = shared.state().throw.as_mut().filter(|(number, _)| Some(*number) == wanted) {
            dice.extend(landed);
        }
        (shared.wake)();
    }
}

fn inspect(shared: &Shared, tracker: &BattleTracker, report: &Report, frame_set: &FrameSet) {
    let frames = frame_set.frames.iter().enumerate();
    let each = frames.map(|(camera, frame)| Some(Arc::new(tracker.inspect(camera, frame.as_ref()?, report)))).collect();
    shared.state().inspections.publish(each);
    (shared.wake)();
}

fn track(shared: &Shared, tracker: &mut BattleTracker, frame_set: &FrameSet) -> Report {
    tracker.set_expectations(&shared.snapshot());
    let report = tracker.track(&frame_set.frames, frame_set.kind);
    // Before the battle hears of a piece, so that no portrait is cut from a picture that hides it.
    let others = tracker.other_views(&frame_set.frames, &report);
    shared.state().others = others;
    let update = tracker.update(&report, frame_set.kind);
    frame_set.tell(shared, |battle| update.apply(battle));
    let keep = shared.state().health.keep;
    let wants_still = tracker.follow(&shared.snapshot(), &report, frame_set.kind, keep);

    let (shown, mask) = (frame_set.frames.first().and_then(Option::as_ref), tracker.mask());
    let mut state = shared.state();
    let before = (state.health.is_table_missing, state.camera.clone());
    state.inspections.note_frame();
    let last_photograph = state.photograph.as_ref().map(|photograph| photograph.serial);
    let was_swaying = state.swaying.is_some();
    if let Some(frame) = shown {
        state.camera = tracker.located(&report, frame_set.kind);
        let tracked = Picture::new(frame.clone(), frame_set.serial);
        state.photograph = (frame_set.kind == SourceKind::Photograph).then(|| tracked.clone());
        state.swaying = (state.camera != before.1).then_some(tracked);
        state.health.is_table_missing = mask.is_none();
        state.mask.clone_from(&mask);
    }
    if mask.is_some() {
        state.end_agreement();
    }
    let is_new = was_swaying
        || before != (state.health.is_table_missing, state.camera.clone())
        || state.health.warnings != report.warnings
        || last_photograph.is_some_and(|serial| serial != frame_set.serial);
    state.health.warnings.clone_from(&report.warnings);
    drop(state);
    if is_new {
        (shared.wake)();
    }
    let is_had = frame_set.photograph().is_some_and(|id| shared.snapshot().has_photograph(id));
    if wants_still
        && !is_had
        && let Some(kept) = shown.and_then(|frame| keep.of(frame, mask.as_ref()))
    {
        keep_still(shared, &kept, frame_set.photograph());
    }
    report
}

fn keep_still(shared: &Shared, frame: &MaskedFrame, photograph: Option<PhotographId>) {
    match save_still(&shared.snapshot(), frame) {
        Ok(still) => {
            let logged = shared.change(move |battle| {
                log_still(battle, still, photograph);
                Ok(())
            });
            shared.check(logged.wait());
        }
        Err(error) => shared.report(error),
    }
}
