//! What changed on the table while hands were over it.
//!
//! One step does the looking. It waits for the table to come to rest, draws the picture from above so that it lies on
//! the last still one, evens out the light, and says of each spot how surely it has changed. A [`Follower`] explains
//! that change by the moves of pieces that have no tag, and a [`Throw`] finds the dice in it.
//!
//! ```no_run
//! use brikscope_changes::{FollowId, Follower, Piece, Shape, Sight};
//! use calibration::Table;
//! use tabletop::{Degrees, Point, Pose};
//! use vision::{Frame, Tracker};
//!
//! let table = Table::read("table.toml".as_ref())?;
//! let (mut follower, mut tracker) = (Follower::new(table.size()), Tracker::new(table, vec![None]));
//! let feet = Pose { at: Point::new(12.0, 4.5, 0.0), heading: Degrees(90.0) };
//! follower.place([Piece::clicked(FollowId(1), feet, Shape::MINIFIG)]);
//! for name in ["before.jpg", "after.jpg"] {
//!     let frame = Frame::read(name.as_ref())?;
//!     let report = tracker.track(std::slice::from_ref(&frame));
//!     follower.watch(&Sight::of_photograph(&frame, report.located(0).ok_or("no table")?));
//! }
//! for piece in follower.pieces() {
//!     println!("piece {} is {} from the left edge", piece.id.0, piece.pose.at.x);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod follow;
mod landing;
mod plan;
mod plane;
mod settling;
mod studs;
mod throw;

pub use follow::{Body, Doubt, FollowId, Followed, Follower, Piece, Prospects, Shape, Sight, State, feet_at};
pub use landing::{dice_in, landed};
pub use pips::{Die, Face};
pub use throw::Throw;
