//! Looks for the table during set-up, with the tracker that will watch it in play.

use std::sync::Arc;

use calibration::{Assumed, Camera, Lens, Pixel, Scale, Table};
use vision::{Frame, Inspection, Report, Tracker, Warning, read_anchors};

use crate::Coverage;

/// How the table is to be found.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchMethod {
    /// From anchors that lie anywhere; the table gives only their ids and sizes.
    Discover(Table, Scale),
    /// From anchors that lie where the table says.
    Survey(Table),
    /// From its corners in the picture.
    Corners(Table, [Pixel; 4]),
}

/// What to look for in the picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchRequest {
    /// Whether its pictures must be flipped back.
    pub mirrored: bool,
    /// Its lens, if that has been calibrated.
    pub lens: Option<Lens>,
    /// With none, the camera only relays pictures.
    pub method: Option<SearchMethod>,
    /// Whether somebody has stated the sizes of the pieces' tags. If not, the picture may correct them.
    pub are_tag_sizes_stated: bool,
}

/// A table, and how one camera sees it.
#[derive(Clone, Debug)]
pub struct FoundTable {
    /// The table, with its anchors where they were found.
    pub table: Table,
    /// The camera over it.
    pub camera: Camera,
    /// Where tags will read.
    pub coverage: Coverage,
}

/// Why the table was not found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotFound {
    /// The lens is for pictures of another shape.
    #[error("{0}")]
    Lens(String),
    /// Tags read only with left and right exchanged.
    #[error("this picture is mirrored, as many webcam apps deliver it, so no tag can be read")]
    Mirrored,
    /// Any other cause, with its remedy.
    #[error("{0}")]
    Other(String),
}

/// The outcome of one search.
#[derive(Debug)]
pub struct Findings {
    /// What was looked for.
    pub request: SearchRequest,
    /// What was read, what was not, and the faults of the picture.
    pub inspection: Arc<Inspection>,
    /// All else that the tracker would warn of in play, if the table was found.
    pub warnings: Vec<Warning>,
    /// The table, or why it was not found.
    pub table: Result<FoundTable, NotFound>,
}

impl Findings {
    /// Whether tags read only with left and right exchanged.
    pub fn looks_mirrored(&self) -> bool {
        matches!(self.table, Err(NotFound::Mirrored))
    }
}

/// The table, and its camera if that is placed by hand.
type Layout = (Table, Option<Camera>);

/// One request, carried out on one frame after another.
pub(crate) struct TableSearch {
    request: SearchRequest,
    method: SearchMethod,
    /// The tracker, and what it was started with.
    tracker: Option<(Layout, Tracker)>,
    report: Report,
}

impl TableSearch {
    /// `None` if the request is for nothing.
    pub(crate) fn new(request: &SearchRequest) -> Option<Self> {
        let method = request.method.clone()?;
        Some(Self { request: request.clone(), method, tracker: None, report: Report::default() })
    }

    pub(crate) fn is_overexposed(&self) -> bool {
        self.report.warnings.contains(&Warning::overexposed(0))
    }

    /// Takes a frame between two searches, as play would: flicker shows only from one frame to the next.
    pub(crate) fn follow(&mut self, frame: &Frame) {
        let is_settled = self.report.located(0).is_some() && !matches!(self.method, SearchMethod::Discover(..));
        if let (true, Some((_, tracker))) = (is_settled, &mut self.tracker) {
            self.report = tracker.track(std::slice::from_ref(frame));
        }
    }

    /// Tracks a frame, and says all that there is to say of it.
    pub(crate) fn search(&mut self, frame: &Frame) -> Findings {
        // With no layout the tracker still tells what it reads, and names a mirror or another family.
        let (layout, failure) = match self.layout(frame) {
            Ok(layout) => (layout, None),
            Err(why) => ((self.method.table().clone(), None), Some(why)),
        };
        // The host is still aiming the camera, so nothing that was learnt from its last place should be kept.
        let has_moved = self.report.warnings.contains(&Warning::CameraMoved { camera: 0 });
        self.tracker.take_if(|(started_with, _)| has_moved || *started_with != layout);
        let ((table, _), tracker) =
            self.tracker.get_or_insert_with(|| (layout.clone(), start_tracker(&self.request, layout)));
        self.report = tracker.track(std::slice::from_ref(frame));
        let inspection = tracker.inspect(0, frame, &self.report);

        let table = match (self.report.warnings.first(), failure, self.report.located(0).zip(Coverage::of(&inspection)))
        {
            (_, Some(lens @ NotFound::Lens(_)), _) => Err(lens),
            (Some(Warning::Mirrored { .. }), ..) => Err(NotFound::Mirrored),
            (Some(Warning::OtherFamily { found, expected, .. }), ..) => Err(NotFound::Other(format!(
                "these are {found} tags, not {expected}; use a table file with family = \"{found}\", or lay {expected} tags"
            ))),
            (_, Some(failure), _) => Err(failure),
            (_, None, Some((camera, coverage))) => {
                Ok(FoundTable { table: table.clone(), camera: camera.clone(), coverage })
            }
            (Some(Warning::NoTable { why, .. }), ..) => Err(NotFound::Other(why.clone())),
            _ => Err(NotFound::Other("the table is not in the picture".to_owned())),
        };
        let is_news = |warning: &&Warning| !matches!(warning, Warning::Unclear { .. } | Warning::CameraMoved { .. });
        let warnings =
            if table.is_ok() { self.report.warnings.iter().filter(is_news).cloned().collect() } else { Vec::new() };
        Findings { request: self.request.clone(), inspection: Arc::new(inspection), warnings, table }
    }

    fn layout(&self, frame: &Frame) -> Result<Layout, NotFound> {
        let (size, lens) = (frame.size(), self.request.lens.as_ref());
        if let Some(Err(why)) = lens.map(|lens| lens.check_shape(size)) {
            return Err(NotFound::Lens(why.to_string()));
        }
        let layout = match &self.method {
            SearchMethod::Discover(template, scale) => {
                template.discover(&read_anchors(frame, template), size, lens, *scale).map(|table| (table, None))
            }
            SearchMethod::Survey(table) => Ok((table.clone(), None)),
            SearchMethod::Corners(table, corners) => {
                Camera::from_corners(*corners, table.size(), size, lens).map(|camera| (table.clone(), Some(camera)))
            }
        };
        layout.map_err(|why| NotFound::Other(why.to_string()))
    }
}

impl SearchMethod {
    fn table(&self) -> &Table {
        let (Self::Discover(table, _) | Self::Survey(table) | Self::Corners(table, _)) = self;
        table
    }
}

fn start_tracker(request: &SearchRequest, (table, by_hand): Layout) -> Tracker {
    let assumed = if request.are_tag_sizes_stated { Assumed::default() } else { Assumed::tag_sizes_of(&table) };
    let mut tracker = Tracker::new(table, vec![request.lens.clone()]);
    tracker.assume(assumed);
    if let Some(camera) = by_hand {
        tracker.fix_camera(0, camera);
    }
    tracker
}
