//! A battle: its log on disk, its commands and its overlay.

mod amendment;
mod battle;
mod calendar;
mod caption;
mod changes;
mod error;
pub mod files;
mod home;
mod kept_dice;
mod last_seen;
mod ledger;
mod orders_runs;
pub mod overlay;
mod reconcile;
mod record;
mod resettle;
mod rig;
mod seeded_dice;
mod state;
mod store;
mod story;
mod tags;

pub use amendment::{Amendment, Fate};
pub use battle::{AlreadyRun, Battle, Command, Pending, WouldDouble};
pub use changes::{Changes, Rewrite};
pub use error::Error;
pub use home::{ArmyFile, Home, HomeError, Preferences, SavedBattle, SourceKey, without_home_folder};
pub use reconcile::{Footing, Whereabouts};
pub use record::{Origin, Take, Transaction, TransactionId};
pub use rig::{Rig, RigCamera};
pub use state::State;
pub use store::LOG_FILE;
pub use tags::{Binding, Mount, Tagging, Tags};
