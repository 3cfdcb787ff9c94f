//! What every ruleset is built from.

pub(crate) mod breach;
mod catalogue_file;
mod context;
pub(crate) mod ending;
pub(crate) mod field_spec;
mod mover;
mod objections;
pub(crate) mod objectives;
mod odds;
mod order_kind;
mod order_tables;
mod resolver;
mod route;
mod ruleset;
mod sight;
mod space;
pub(crate) mod targeting;

pub(crate) use breach::Remains;
pub(crate) use catalogue_file::{CatalogueFile, EntryTable, Section};
pub(crate) use context::{OrderContext, ReadContext, Sides, WriteContext};
pub(crate) use field_spec::{Spec, ValueKind};
pub(crate) use mover::{Mover, Obstacle, PASSABLE, Passage};
pub(crate) use objections::Objections;
pub(crate) use odds::{Cache, Outcomes};
pub(crate) use order_kind::{OrderKind, applying, offer_if, titled, whole};
pub(crate) use order_tables::{OrderTables, Orders};
pub(crate) use resolver::{Pausable, Pause, Resolver, Roller};
pub(crate) use route::Route;
pub use ruleset::RulesetInfo;
pub(crate) use ruleset::{Blueprint, Ruleset, target_view};
pub(crate) use sight::Sight;
pub(crate) use space::{Bodies, EYE_HEIGHT, Space, Stop, Wall};
