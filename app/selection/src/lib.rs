//! What one screen shows of a battle and what its clicks mean, as data for any painter.
//!
//! Each screen keeps a [`PlayState`]. It hands that each new snapshot of the battle, paints the [`PlayView`] and the
//! [`overlay`], and [applies](PlayState::apply) the [`Intent`] of whatever is pressed. The [`Effect`]s that come out
//! are the screen's to carry out: above all, commands for the battle's owner.

mod attention;
mod banner;
mod bubble;
mod cache;
pub mod card_parts;
mod cards;
mod clicks;
mod cursor;
mod drags;
pub mod formation;
mod hit_test;
mod intent;
mod last_action;
mod mapping;
mod mode;
mod moving;
mod next_step;
mod orders;
pub mod overlay;
mod replies;
mod score;
mod seat;
mod selection_info;
mod settings;
mod state;
mod summary;
mod targets;
mod throw;
mod tools;
mod tutorial;
mod typed_dice;
mod view;
mod watch;
pub mod words;

pub use attention::Attention;
pub use banner::Banner;
pub use bubble::Bubble;
pub use cache::Cache;
pub use clicks::Pointer;
pub use cursor::CursorKey;
pub use drags::Drag;
pub use hit_test::Handles;
pub use intent::{Effect, Intent, Link};
pub use mapping::{Mapping, PanZoom, Surface};
pub use mode::{Aiming, Mode, Proposal, Selection};
pub use score::{SideScore, TeamScore};
pub use seat::{RosterRow, SeatView};
pub use settings::{Scope, Setting};
pub use state::{CameraStatus, DisplayOptions, PlayPanel, PlayState};
pub use summary::BattleSummary;
pub use targets::TargetInfo;
pub use tools::{BrushMode, GoalKind, Tool};
pub use tutorial::TutorialView;
pub use view::PlayView;
pub use watch::{Headline, WatchState, WatchView};
