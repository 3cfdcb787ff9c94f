//! Follows tagged pieces on a table, frame by frame.
//!
//! Each camera's [`view`] makes an [`attempt`] to [`lock`] on to the table. A [`watch`] then keeps its [`readings`] up to date wherever
//! the [`steady`] picture has [`news`]. [`pieces`] joins the cameras' readings and settles them on their [`levels`].
//! [`sizing`] holds the table's sizes against the picture.

mod attempt;
mod bundle;
mod layout;
mod levels;
mod lock;
mod memory;
mod news;
mod pieces;
mod readings;
mod report;
mod sizing;
mod steady;
mod tag_sizes;
mod view;
mod watch;

use std::collections::BTreeSet;

use calibration::{Assumed, Camera, Lens, Table};
use tabletop::TagId;

use self::attempt::Mounting;
use self::layout::Layout;
use self::pieces::Pieces;
pub use self::report::{Expectations, Report, Warning};
use self::view::{Shared, View};
use self::watch::Watch;
use crate::search::{Catalogue, ceiling};
use crate::{Frame, check_family};

/// Turns frames from the cameras over one table into sightings of its pieces.
///
/// ```no_run
/// use brikscope_vision::calibration::Table;
/// use brikscope_vision::{Frame, Tracker};
///
/// let mut tracker = Tracker::new(Table::read("table.toml".as_ref())?, vec![None]);
/// for sighting in tracker.track(&[Frame::read("table.jpg".as_ref())?]).sightings {
///     println!("tag {} is {} from the left edge", sighting.id, sighting.pose.at.x);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Tracker {
    catalogue: Catalogue,
    assumed: Assumed,
    /// The first id of each range of markers whose size has been seen to be right.
    confirmed: BTreeSet<TagId>,
    expectations: Expectations,
    layout: Layout,
    views: Vec<View>,
    pieces: Pieces,
}

impl Tracker {
    /// A tracker with one camera for each of `lenses`. A lens that is `None` is worked out from the anchors.
    pub fn new(table: Table, lenses: Vec<Option<Lens>>) -> Self {
        let views = lenses.into_iter().enumerate().map(|(index, lens)| View::new(index, Mounting::Surveyed(lens)));
        Self {
            catalogue: Catalogue::new(table, &Assumed::default(), None),
            assumed: Assumed::default(),
            confirmed: BTreeSet::new(),
            expectations: Expectations::default(),
            layout: Layout::default(),
            views: views.collect(),
            pieces: Pieces::default(),
        }
    }

    /// Says which ids are in play and which levels exist. Saying the same again costs nothing.
    pub fn expect(&mut self, expectations: Expectations) {
        if expectations.ids != self.expectations.ids {
            self.catalogue = Catalogue::new(self.catalogue.table.clone(), &self.assumed, expectations.ids.as_ref());
            self.views.iter_mut().for_each(View::look_again);
        }
        if let Some(lock) =
            self.views.iter().find_map(View::lock).filter(|_| expectations.levels != self.expectations.levels)
        {
            self.pieces.resettle(&expectations.levels, ceiling(&lock.placement.camera));
        }
        self.expectations = expectations;
    }

    /// Places a camera by hand, for a table without anchors. After a knock it is found again from the pieces,
    /// if four or more are standing.
    pub fn fix_camera(&mut self, index: usize, camera: Camera) {
        if let Some(view) = self.views.get_mut(index) {
            *view = View::new(index, Mounting::ByHand(camera));
        }
    }

    /// Takes the next frame from each camera, in the order of the lenses. Cameras after the last frame see nothing.
    pub fn track(&mut self, frames: &[Frame]) -> Report {
        self.track_available(&frames.iter().cloned().map(Some).collect::<Vec<_>>())
    }

    /// The same, where some cameras have no frame. They see nothing, and are not warned of.
    pub fn track_available(&mut self, frames: &[Option<Frame>]) -> Report {
        let readable = check_family(self.table().family());
        let readable = readable.map_err(|why| Warning::NoTable { camera: 0, why: why.to_string() });
        if let Err(warning) = readable.and_then(|()| self.measure_table(frames)) {
            return Report { warnings: vec![warning], cameras: vec![None; self.views.len()], ..Report::default() };
        }
        let mut report = self.follow(frames);
        if report.still && self.correct_tag_sizes() {
            report = self.follow(frames);
        }
        self.weigh_sizes(&mut report);
        report
    }

    fn follow(&mut self, frames: &[Option<Frame>]) -> Report {
        let hints = self.pieces.hints();
        let mut shared = Shared { catalogue: &self.catalogue, layout: &mut self.layout, hints: &hints };
        for (view, frame) in self.views.iter_mut().zip(frames) {
            frame.iter().for_each(|frame| view.observe(frame, &mut shared));
        }
        let seeing: Vec<&View> =
            self.views.iter().zip(frames).filter_map(|(view, frame)| frame.as_ref().and(Some(view))).collect();
        let sound: Vec<&Watch> = seeing.iter().filter_map(|view| view.watch()).collect();
        let shaking = seeing.iter().any(|view| view.is_shaking());
        self.pieces.update(&sound, &self.catalogue, &self.expectations.levels, shaking);
        Report {
            sightings: self.pieces.sightings(self.layout.doubt()),
            warnings: self.warnings(&seeing, &sound),
            cameras: self.views.iter().map(|view| view.lock().map(|lock| lock.placement.camera.clone())).collect(),
            still: !shaking && sound.iter().all(|watch| watch.is_still()),
        }
    }

    fn warnings(&self, seeing: &[&View], sound: &[&Watch]) -> Vec<Warning> {
        let twice = sound.iter().flat_map(|view| view.readings.duplicates()).chain(self.pieces.doubled());
        let duplicates = twice.collect::<BTreeSet<_>>().into_iter().map(|id| Warning::Duplicate { id });
        let cameras = seeing.iter().flat_map(|view| view.warnings());
        cameras.chain(self.layout.warnings(&self.catalogue.table)).chain(duplicates).collect()
    }
}
