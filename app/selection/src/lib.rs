//! What one screen shows of a battle and what its clicks mean, as data for any painter.
//!
//! Each screen keeps a [`PlayState`]. It hands that each new snapshot of the battle, paints the [`PlayView`] and the
//! [`overlay`], and [applies](PlayState::apply) the [`Intent`] of whatever is pressed. The [`Effect`]s that come out
//! are the screen's to carry out: above all, commands for the battle's owner.

mod banner;
pub mod block;
mod cards;
mod clicks;
mod drags;
mod faces;
pub mod formation;
mod info;
mod intent;
mod latest;
mod memo;
mod mode;
mod moving;
mod orders;
pub mod overlay;
mod replies;
mod settings;
mod state;
mod summary;
mod targets;
mod tools;
mod view;
pub mod words;

pub use banner::Banner;
pub use clicks::Pointer;
pub use drags::Drag;
pub use intent::{Effect, Intent, Link};
pub use memo::Memo;
pub use mode::{Aiming, Mode, Proposal, Selection};
pub use settings::{Scope, Setting, set_value};
pub use state::{CameraStatus, DisplayOptions, PlayPanel, PlayState};
pub use summary::BattleSummary;
pub use targets::TargetInfo;
pub use tools::{BrushMode, Tool};
pub use view::{PlayView, SideScore};
