//! One camera: finding the table, losing it, and finding it again.

use std::time::Duration;

use calibration::{Lens, SurveyError};
use tabletop::TagId;

use super::Warning;
use super::attempt::{Attempt, LANDMARKS, Mounting};
use super::layout::Layout;
use super::lock::Lock;
use super::readings::News;
use super::steady::Ticks;
use super::watch::Watch;
use crate::fit::Stance;
use crate::grey::Picture;
use crate::search::{Catalogue, Find, Reader};
use crate::{Frame, looks_mirrored};

/// A camera that moves again within this time is still shaking.
const SHAKING: Duration = Duration::from_millis(110);
/// How long a knock is spoken of.
const NOTICE: Duration = Duration::from_secs(2);
/// After this many failures in a row, the table is looked for only so often.
const PATIENCE: (u32, Duration) = (3, Duration::from_millis(200));
/// The picture is tried in a mirror once in this many failures.
const MIRROR_EVERY: u32 = 8;
/// How far off its stated size a print must be for a warning, as a share.
const MISPRINT: f64 = 0.02;

/// What the cameras share.
pub(super) struct Shared<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) layout: &'a mut Layout,
    /// Where each piece is held to stand.
    pub(super) hints: &'a [(TagId, Stance)],
}

/// A run of failures to find the table.
#[derive(Debug)]
struct Trouble {
    warning: Warning,
    failures: u32,
}

#[derive(Debug)]
pub(super) struct View {
    index: usize,
    mounting: Mounting,
    /// From the camera as last found. It is out of date while there is `trouble`.
    watch: Option<Watch>,
    trouble: Option<Trouble>,
    time: Duration,
    /// When the table was last looked for, and when the camera was last found to have moved.
    tried: Duration,
    knocked: Option<Duration>,
    /// Whether the camera was still shaking when it was last found.
    shaking: bool,
}

impl View {
    pub(super) fn new(index: usize, mounting: Mounting) -> Self {
        let (time, tried) = (Duration::ZERO, Duration::ZERO);
        Self { index, mounting, watch: None, trouble: None, time, tried, knocked: None, shaking: false }
    }

    /// Forgets all but how the camera is mounted.
    pub(super) fn restart(&mut self) {
        *self = Self::new(self.index, self.mounting.clone());
    }

    /// Its lens, if that is known and the camera is to be found from the anchors.
    pub(super) fn lens(&self) -> Option<&Lens> {
        match &self.mounting {
            Mounting::Surveyed(lens) => lens.as_ref(),
            Mounting::ByHand(_) => None,
        }
    }

    /// The anchors' size over their stated size, if the two plainly differ.
    pub(super) fn misprint(&self) -> Option<f64> {
        self.lock().map(|lock| lock.placement.printed).filter(|printed| printed.ln().abs() > MISPRINT)
    }

    /// The camera as last found.
    pub(super) fn lock(&self) -> Option<&Lock> {
        self.watch.as_ref().map(|watch| &watch.lock)
    }

    /// Its readings, if they can be believed now.
    pub(super) fn watch(&self) -> Option<&Watch> {
        self.watch.as_ref().filter(|_| self.trouble.is_none())
    }

    pub(super) fn is_shaking(&self) -> bool {
        self.shaking
    }

    /// Has everything searched again, as when other ids are expected.
    pub(super) fn look_again(&mut self) {
        self.watch.iter_mut().for_each(Watch::look_again);
    }

    pub(super) fn observe(&mut self, frame: &Frame, shared: &mut Shared) {
        let ticks = Ticks::between(std::mem::replace(&mut self.time, frame.time()), frame.time());
        let since = self.time.abs_diff(self.tried);
        self.watch.take_if(|watch| watch.steady.size() != frame.size());
        let lost = self.trouble.as_ref().is_some_and(|trouble| trouble.failures >= PATIENCE.0);
        if lost && since < PATIENCE.1 && !since.is_zero() {
            return;
        }
        let Some(watch) = &mut self.watch else { return self.find_table(frame, shared) };
        watch.readings.0.iter_mut().for_each(|reading| reading.news = News::None);
        watch.take_in(Picture::of(frame), ticks);
        // The first steady moment after a shake is the time for a careful look.
        let recovered = self.shaking && since > SHAKING;
        let checkable = matches!(self.mounting, Mounting::Surveyed(_)) || shared.hints.len() >= LANDMARKS;
        if recovered || (checkable && watch.has_moved(Picture::of(frame), shared.catalogue, self.trouble.is_some())) {
            return self.find_table(frame, shared);
        }
        self.trouble = None;
        watch.follow(shared.catalogue);
        for (id, pose) in watch.moved_anchors(shared.catalogue) {
            shared.layout.move_anchor(id, pose);
        }
    }

    fn find_table(&mut self, frame: &Frame, shared: &mut Shared) {
        let shaking = self.knocked.is_some_and(|then| then < self.time && self.time - then <= SHAKING);
        let hurry = self.lock().filter(|_| shaking).map(|lock| lock.optics);
        let attempt =
            Attempt { frame, catalogue: shared.catalogue, mounting: &self.mounting, hints: shared.hints, hurry };
        let outcome = attempt.run(shared.layout);
        (self.tried, self.shaking) = (self.time, hurry.is_some() && outcome.is_ok());
        match outcome {
            Ok((lock, mut finds)) => {
                let reader = lock.reader(Picture::of(frame), shared.catalogue);
                finds.sort_by_cached_key(|find| strangeness(find, &reader, shared).map(f64::to_bits));
                if self.lock().is_some_and(|old| old.differs_from(&lock, shared.catalogue)) {
                    self.knocked = Some(self.time);
                }
                if let Mounting::ByHand(camera) = &mut self.mounting {
                    camera.clone_from(&lock.placement.camera);
                }
                (self.watch, self.trouble) = (Some(Watch::new(lock, frame, finds)), None);
            }
            Err(error) => self.trouble = Some(self.diagnose(&error, frame, shared.catalogue)),
        }
    }

    fn diagnose(&self, error: &SurveyError, frame: &Frame, catalogue: &Catalogue) -> Trouble {
        let (camera, failures) = (self.index, self.trouble.as_ref().map_or(0, |trouble| trouble.failures));
        let mirrored = match &self.trouble {
            _ if matches!(error, SurveyError::Lens(_)) => false,
            Some(last) if !failures.is_multiple_of(MIRROR_EVERY) => matches!(last.warning, Warning::Mirrored { .. }),
            _ => looks_mirrored(frame, &catalogue.table),
        };
        let warning =
            if mirrored { Warning::Mirrored { camera } } else { Warning::NoTable { camera, why: error.to_string() } };
        Trouble { warning, failures: failures.saturating_add(1) }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let knocked = self.knocked.filter(|&then| self.time.abs_diff(then) < NOTICE && self.trouble.is_none());
        (self.trouble.iter().map(|trouble| trouble.warning.clone()))
            .chain(knocked.map(|_| Warning::CameraMoved { camera: self.index }))
            .chain(self.misprint().map(|printed| Warning::Scale { printed }))
    }
}

/// Ranks tags that share an id. The piece is the one nearest to where it was, or else to the middle of the table.
fn strangeness(find: &Find, reader: &Reader, shared: &Shared) -> Option<f64> {
    let table = &shared.catalogue.table;
    let at = Stance::guess(reader.camera, &find.fit.quad, reader.side(find.id)?)?.at();
    let held = shared.hints.iter().find(|hint| hint.0 == find.id).map(|hint| hint.1.at());
    let laid = table.anchor(find.id).map(|anchor| shared.layout.pose(anchor).at);
    Some(at.distance(held.or(laid).unwrap_or(table.size().centre())).0)
}
