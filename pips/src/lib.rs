//! Finds pipped dice in a picture, and reads them.
//!
//! A small [network], which has seen only drawn dice, looks at the picture at each scale. Every die that it finds is
//! then read again from several views, and is sure only if they agree.
//!
//! ```no_run
//! use brikscope_pips::{Area, read};
//!
//! let picture = image::open("throw.jpg")?.to_rgba8();
//! for die in read(&picture, &[Area::of(&picture)], 12.0..200.0) {
//!     println!("{:?} at {}", die.face, die.centre);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod network;
mod reader;
mod view;

pub use reader::{Die, Face, LEAST_EDGE, read, read_at};
pub use view::{Area, Spot};
