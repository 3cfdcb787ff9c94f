//! What the tracker is told, and what it answers.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use calibration::{Camera, Family, MarkerRange};
use tabletop::{Inches, Millimetres, Outline, Sighting, TagId};

use crate::Fault;

/// What the game knows that helps to read the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectations {
    /// The ids in play, or `None` for every id of the table. They can be read from fewer cells than the others,
    /// which are still reported when they are plain to see.
    pub ids: Option<BTreeSet<TagId>>,
    /// Heights of surfaces that pieces may stand on, such as roofs. The table itself is always one.
    pub levels: Vec<Inches>,
    /// The outline and height of each thing that is known to be there to stand on.
    pub tops: Vec<(Outline, Inches)>,
    /// How high each tag is above what its piece stands on, for the pieces that stand on something.
    pub mounts: BTreeMap<TagId, Inches>,
    /// The tags of pieces that may be at any height, such as flyers.
    pub airborne: BTreeSet<TagId>,
}

impl Expectations {
    /// These `ids` in play, and these `levels` to stand on.
    pub fn new(ids: Option<BTreeSet<TagId>>, levels: Vec<Inches>) -> Self {
        Self { ids, levels, ..Self::default() }
    }

    /// The height of everything that is known to be there to stand on.
    pub(super) fn surfaces(&self) -> Vec<Inches> {
        self.levels.iter().copied().chain(self.tops.iter().map(|&(_, top)| top)).collect()
    }
}

/// The state of the table after one frame from each camera.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Every piece seen so far, in order of id. Anchors are not listed.
    pub sightings: Vec<Sighting>,
    /// What is amiss. A warning is repeated for as long as it holds.
    pub warnings: Vec<Warning>,
    /// Each camera as it stood for its last frame, sway and all, once it has found the table.
    pub cameras: Vec<Option<Camera>>,
    /// Whether nothing is moving over the table.
    pub still: bool,
}

impl Report {
    /// Where a camera is, if it sees the table now. One that has lost it keeps its last pose in [`Self::cameras`].
    pub fn located(&self, index: usize) -> Option<&Camera> {
        let is_lost = |warning: &Warning| match warning {
            Warning::NoTable { camera, .. } | Warning::Mirrored { camera } | Warning::OtherFamily { camera, .. } => {
                *camera == index
            }
            _ => false,
        };
        if self.warnings.iter().any(is_lost) { None } else { self.cameras.get(index)?.as_ref() }
    }
}

/// Something that the players should know. Cameras are counted from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    /// The camera cannot find the table.
    NoTable {
        /// Which camera.
        camera: usize,
        /// The cause and the remedy.
        why: String,
    },
    /// The anchors can be read only in a mirror.
    Mirrored {
        /// Which camera.
        camera: usize,
    },
    /// The camera cannot find the table, because the tags in view are not of the table's family.
    OtherFamily {
        /// Which camera.
        camera: usize,
        /// The family in view.
        found: Family,
        /// The table's.
        expected: Family,
    },
    /// A fault of the picture costs tags.
    Unclear {
        /// Which camera.
        camera: usize,
        /// Which fault.
        fault: Fault,
    },
    /// The camera was knocked or refocused, and has found the table again.
    CameraMoved {
        /// Which camera.
        camera: usize,
    },
    /// The table looks so unlike it did that pieces with no tag cannot be followed.
    OtherView {
        /// Which camera.
        camera: usize,
    },
    /// Bands of light roll through the picture. They are divided out.
    Flicker {
        /// Which camera.
        camera: usize,
    },
    /// A live camera sends the same picture over and over.
    Frozen {
        /// Which camera.
        camera: usize,
    },
    /// The camera is known only roughly, because the bundle adjustment found no solution.
    RoughCamera {
        /// Which camera.
        camera: usize,
    },
    /// The camera's lens file does not fit the picture, so its lens is estimated instead.
    LensSetAside {
        /// Which camera.
        camera: usize,
    },
    /// The four coefficients in the camera's lens file fit the picture only as a fisheye's, and are used so.
    FisheyeLens {
        /// Which camera.
        camera: usize,
    },
    /// The lens's centre is far from the picture's, and is used where it is.
    Cropped {
        /// Which camera.
        camera: usize,
    },
    /// The anchors do not lie flat, so less is taken from their shapes.
    CurledAnchors,
    /// Tags were printed short one way, and are measured as they are.
    ShortPrint {
        /// By what share.
        by: f64,
    },
    /// An anchor is far from where the table file puts it.
    AnchorMoved {
        /// Which anchor.
        id: TagId,
        /// How far.
        by: Inches,
    },
    /// One id is in view in two places.
    Duplicate {
        /// The id.
        id: TagId,
    },
    /// The anchors' size and their spacing disagree.
    Scale {
        /// The size that the anchors seem to have, as a share of their stated size.
        printed: f64,
    },
    /// The anchors alone were printed at another size, and are measured as they are.
    AnchorScale {
        /// Their size, as a share of their stated size.
        printed: f64,
    },
    /// The tags of a range are not of the size that the table gives them, and are measured at their true size.
    Resized {
        /// The ids and their stated size.
        range: MarkerRange,
        /// Their true size.
        measured: Millimetres,
    },
    /// No tag of a range stands on anything, at the size that the table gives it.
    TagSize {
        /// The ids and that size.
        range: MarkerRange,
        /// Their size if their pieces stand on the table.
        measured: Millimetres,
    },
}

impl Warning {
    /// Whether it only tells of something that has been corrected for, so that nobody need break off a game for it.
    pub fn is_corrected(&self) -> bool {
        matches!(
            self,
            Self::LensSetAside { .. }
                | Self::FisheyeLens { .. }
                | Self::Cropped { .. }
                | Self::CurledAnchors
                | Self::ShortPrint { .. }
                | Self::AnchorScale { .. }
                | Self::Resized { .. }
        )
    }

    /// That a camera should be darkened.
    pub fn overexposed(camera: usize) -> Self {
        Self::Unclear { camera, fault: Fault::Overexposed }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoTable { camera, why } => write!(f, "camera {} cannot find the table: {why}", camera + 1),
            Self::Mirrored { camera } => write!(
                f,
                "the picture from camera {} is mirrored; switch mirroring off in the camera's app, or flip it back",
                camera + 1
            ),
            Self::OtherFamily { camera, found, expected } => write!(
                f,
                "camera {} sees {found} tags, not {expected}; write family = \"{found}\" in a table file, or lay \
                 {expected} tags",
                camera + 1
            ),
            Self::Unclear { camera, fault } => write!(f, "camera {}, {fault}", camera + 1),
            Self::CameraMoved { camera } => write!(f, "camera {} moved, and has found the table again", camera + 1),
            Self::OtherView { camera } => write!(
                f,
                "camera {} no longer sees the table as it was, so moves are not followed; uncover it, or set it up \
                 again if it was knocked, or drag any piece to its place if the table was rebuilt",
                camera + 1
            ),
            Self::Flicker { camera } => write!(
                f,
                "the lamps flicker in camera {}; pieces are still followed, but for a clean picture set the camera's \
                 anti-flicker to your mains (50 or 60 Hz), or turn a dimmed lamp fully up",
                camera + 1
            ),
            Self::Frozen { camera } => write!(
                f,
                "the picture from camera {} is frozen, so moves are not seen; wake the phone and bring its app to the \
                 front, or plug the webcam in again",
                camera + 1
            ),
            Self::RoughCamera { camera } => write!(
                f,
                "camera {} could be placed only roughly, so ranges are less exact; flatten and uncover the anchors, \
                 and check the table's size and the lens file",
                camera + 1
            ),
            Self::LensSetAside { camera } => write!(
                f,
                "the lens file of camera {} does not fit the picture and was set aside; it may be for another lens or \
                 zoom, so leave it out or calibrate again",
                camera + 1
            ),
            Self::FisheyeLens { camera } => write!(
                f,
                "the lens file of camera {} fits only as a fisheye's, and is read so; add \"distortion_model: fisheye\" to it",
                camera + 1
            ),
            Self::Cropped { camera } => write!(
                f,
                "the picture from camera {} is cropped away from its lens's centre, which is allowed for; the whole \
                 picture gives better heights",
                camera + 1
            ),
            Self::CurledAnchors => {
                f.write_str("the anchors are curled, which is allowed for; flat ones give slightly smaller errors")
            }
            Self::ShortPrint { by } => write!(
                f,
                "tags are out of scale by {:.0}% one way, as when card slips in the printer; they are measured as printed",
                by * 100.0
            ),
            Self::AnchorMoved { id, by } => {
                write!(f, "anchor {id} is {by} from its stated place; it is used where it lies, but is best put back")
            }
            Self::Duplicate { id } => write!(f, "duplicate id {id}: that tag is in view twice; take the spare away"),
            Self::Scale { printed } => write!(
                f,
                "the tags are out of scale, at {:.0}% of their stated size; ranges are in doubt until you \
                 correct the table's size, or the tags' by the ruler on the printed sheet",
                printed * 100.0
            ),
            Self::AnchorScale { printed } => write!(
                f,
                "the anchors are out of scale, at {:.0}% of their stated size; the pieces' tags bear out the table's size, \
                 so ranges go by that",
                printed * 100.0
            ),
            Self::Resized { range, measured } => write!(
                f,
                "tags {} to {} are out of scale, at {:.1} mm and not {:.1} mm, going by where their pieces stand; \
                 they are measured so",
                range.first, range.last, measured.0, range.size.0
            ),
            Self::TagSize { range, measured } => write!(
                f,
                "tags {} to {} are taken to be {:.1} mm, but are about {:.0} mm if their pieces stand on the table; \
                 give their size in set-up or in a table file, or draw the terrain that the pieces stand on",
                range.first, range.last, range.size.0, measured.0
            ),
        }
    }
}
