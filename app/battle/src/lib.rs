//! A battle: its log on disk, its commands and its overlay.

mod battle;
mod calendar;
mod error;
pub mod files;
mod home;
mod ledger;
pub mod overlay;
mod reconcile;
mod record;
mod rig;
mod store;
mod story;
mod tags;

pub use battle::{Battle, Command, Pending};
pub use error::Error;
pub use home::{ArmyFile, Home, HomeError, Preferences, SavedBattle, SourceKey, without_home_folder};
pub use reconcile::{Footing, Whereabouts};
pub use record::{Origin, Take, Transaction, TransactionId};
pub use rig::{Rig, RigCamera};
pub use store::LOG_FILE;
pub use tags::{Binding, Mount, Tagging, Tags};
