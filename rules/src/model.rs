//! The data of a battle: what is stored, typed and shown. It knows no ruleset.

mod army;
mod casualties;
mod catalogue;
mod chance;
mod close_call;
mod dice;
mod event;
mod field;
mod game;
mod handful;
mod house_rules;
pub(crate) mod limits;
mod marks;
pub(crate) mod measure;
mod mount;
mod need;
mod order;
pub(crate) mod parts;
mod piece;
mod points;
mod quote;
pub(crate) mod sight;
mod terrain;
mod values;
mod view;

pub use army::{Appraisal, Army, Line, Recruit};
pub use casualties::Casualty;
pub use catalogue::{Catalogue, Listing, VerbInfo};
pub use chance::Chance;
pub use close_call::{CloseCall, CloseCalls};
pub(crate) use dice::Rolled;
pub use dice::{Dice, DiceError, SeededDice};
pub use event::{Event, Phrase, Verdict};
pub use field::{Bounds, Choice, Field, Input};
pub(crate) use field::{LARGEST, check_all};
pub use game::{Game, Settings, Side, SideId, Turn, TurnPhase};
pub use handful::{DieSource, Handful, ThrownDie};
pub use house_rules::HouseRules;
pub use marks::Marks;
pub(crate) use marks::{AnyMark, Lifetime, Mark, MarkValue, NewSlot, declare_marks};
pub use measure::taped_length;
pub(crate) use measure::{Amount, Measure};
pub use mount::Mount;
pub use need::{Answer, Form, Modifier, Need, Question, Roll};
pub use order::{Action, Objection, Order, Target, options, stats, verbs};
pub(crate) use parts::Part;
pub use piece::{Condition, Design, Item, Kind, Piece, PieceId, Placement};
pub use points::Points;
pub use quote::{OddsRequest, Quote};
pub(crate) use sight::{Sight, Skyline, Wall};
pub use terrain::{Ground, Terrain, TerrainId};
pub(crate) use values::Read;
pub use values::{Values, set_value};
pub use view::{
    Aim, AttackPreview, AvailableOrder, Badge, Card, Guide, Note, Odds, PieceInfo, Role, Shape, Status, TargetView,
    Tone,
};
