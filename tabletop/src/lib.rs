//! Inches, points, headings and footprints on a game table.
//!
//! The table's origin is its near-left corner: x runs right, y away from the near edge and z up.
//!
//! ```
//! use brikscope_tabletop::{Inches, Measured, Point, Reach};
//!
//! let distance = Point::new(0.0, 0.0, 0.0).distance(Point::new(6.0, 8.0, 0.0));
//! let measured = Measured { value: distance, error: Inches(0.2) };
//! assert_eq!(measured.reach(Inches(12.0)), Reach::Within);
//! assert_eq!(measured.reach(Inches(10.1)), Reach::TooCloseToCall);
//! ```

mod edge;
mod measured;
mod outline;
mod point;
mod sighting;
mod units;

pub use edge::Edge;
pub use measured::{Measured, Reach};
pub use outline::{Build, Footprint, MINIFIG_HEIGHT, Outline, STUD_PITCH};
pub use point::{Offset, Point, Pose, TableSize};
pub use sighting::{Presence, Sighting, TagId};
pub use units::{Degrees, Inches, Millimetres};
