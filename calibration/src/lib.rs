//! Maps camera pixels to inches on a game table.
//!
//! A [`Camera`] is a [`Lens`] at a place over a [`Table`]. It is a whole model rather than a flat mapping, so it
//! places things that stand above the table too.
//!
//! ```
//! use brikscope_calibration::tabletop::{Inches, Point};
//! use brikscope_calibration::{Camera, PictureSize};
//!
//! let size = PictureSize { width: 1920, height: 1080 };
//! let camera = Camera::looking_at(Point::new(24.0, 0.0, 50.0), Point::new(24.0, 18.0, 0.0), 1400.0, size);
//! let roof = Point::new(40.0, 30.0, 6.0);
//! let seen = camera.project(roof).unwrap();
//! assert!(camera.locate(seen, Inches(6.0)).unwrap().distance(roof) < Inches(1e-6));
//! ```

mod assumed_sizes;
mod bundle;
mod camera;
mod clicked_table;
mod corner_gaussian;
mod family;
mod fisheye;
mod homography;
mod least_squares;
mod legibility;
mod lens;
mod lens_file;
mod mounting;
mod pixel;
mod quad;
mod spare_sheets;
mod survey;
mod table;
mod table_file;
mod tag_pose;
mod tag_role;

pub use assumed_sizes::Assumed;
pub use bundle::Print;
pub use camera::Camera;
pub use clicked_table::ClickedTable;
pub use corner_gaussian::{CornerGaussian, CornerMatrix, QuadSigmas};
pub use family::{Family, UnknownFamily};
pub use homography::Homography;
pub use least_squares::linear_least_squares;
pub use legibility::Legibility;
pub use lens::{Lens, LensError};
pub use mounting::Mounting;
pub use pixel::{PictureSize, Pixel, Tag};
pub use quad::{CornerVector, Quad, TAG_CORNERS, Warp};
pub use survey::{CameraEstimate, LensUse, MeasuredTag, Scale, Survey, SurveyError, Surveyor, View, survey};
pub use table::{Anchor, MarkerRange, Table, TableError, tag_corners};
/// The lengths, points and poses that this crate takes and gives.
pub use tabletop;
pub use tag_pose::{Height, PoseEstimate, TagPose, project};
pub use tag_role::TagRole;
