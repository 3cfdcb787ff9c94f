//! A battle: its log on disk, its commands and its overlay.

mod amendment;
pub mod archive;
mod authors;
mod battle;
mod caption;
mod changes;
mod clock_sync;
mod dice_streams;
mod error;
pub mod files;
mod home;
mod kept_dice;
mod last_seen;
mod ledger;
mod observation;
mod orders_bookmarks;
pub mod overlay;
mod reconcile;
mod record;
mod resettle;
mod rig;
mod sentences;
mod state;
mod store;
mod story_edits;
mod tag_history;
mod tags;

pub use amendment::{Amendment, Fate};
pub use authors::{Author, StoryVersion};
pub use battle::{
    AlreadyRun, Battle, CameraQuestion, Command, Lead, NextPhotograph, Pending, Photograph, PhotographId, Reading,
    Sequel, StatChange, WouldDouble,
};
pub use caption::{close_calls_name, how_thrown};
pub use changes::{Changes, Rewrite};
pub use error::Error;
pub use home::{ArmyFile, Home, HomeError, Preferences, SavedBattle, SourceKey, without_home_folder};
pub use observation::{Marker, Observation, SeenDie, Suspicion};
pub use reconcile::Whereabouts;
pub use record::{CameraRecord, Origin, Transaction, TransactionId};
pub use rig::{Rig, RigCamera};
pub use sentences::Remark;
pub use state::State;
pub use store::LOG_FILE;
pub use story_edits::{BeatEdit, Speech, StoryEdit, StoryEdits};
pub use tag_history::SourceKind;
pub use tags::{Binding, Tagging, Tags};
