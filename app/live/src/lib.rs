//! Runs cameras, a battle and its recording together.
//!
//! A [`Session`] does so by the wall clock on threads of its own, so that nothing depends on the window being drawn.
//! A [`ScriptRunner`] does so frame by frame on the caller's thread, so that a file gives the same battle on every run.

mod battle_tracker;
mod cameras;
mod coverage;
mod demo;
mod dice;
mod error;
mod following;
mod footage;
mod frames;
mod masking;
mod other_views;
mod photographs;
mod playback;
mod resting_camera;
mod rig;
mod sample;
mod script_runner;
mod session;
mod setup_camera;
mod sizes;
mod sources;
mod stepper;
mod stills;
mod table_search;

pub use cameras::CameraChange;
pub use coverage::{Coverage, Grade};
pub use demo::{demo, is_untouched_demo};
pub use dice::dice_in_photograph;
pub use error::Error;
pub use following::feet_at;
pub use frames::source_kind;
pub use masking::Keep;
pub use other_views::OtherView;
pub use photographs::{Differences, NewPhotograph, Review, id_of};
pub use rig::rig_for;
pub use sample::{sample, sample_moves, sample_picture};
pub use script_runner::{Listener, RunEvent, ScriptRunner};
pub use session::{Health, Picture, Reply, Session};
pub use setup_camera::SetupCamera;
pub use sources::{ForeignSource, set_source, source_of};
pub use stepper::{Moment, Outage, Stepper, Tick};
pub use table_search::{Findings, FoundTable, NotFound, SearchMethod, SearchRequest};
