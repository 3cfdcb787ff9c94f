//! BrikWars rules, dice and exact odds over an event log.
//!
//! A [`Game`] is the fold of its [`Event`]s. A [`Referee`] turns an [`Action`] into events, pausing whenever it needs
//! a roll or an answer. Nothing here knows a camera, a file, a clock or hidden randomness.

mod aiming;
mod army;
mod army_file;
mod book;
mod breach;
mod by_hand;
mod casualties;
mod catalogue;
mod close_call;
mod dice;
mod ending;
mod event;
mod field;
mod freeplay;
mod game;
mod house_rules;
mod legowars;
mod limits;
mod marks;
mod measure;
mod need;
mod odds;
mod order;
mod piece;
mod points;
mod referee;
mod resolver;
mod route;
mod ruleset;
mod script;
mod sight;
mod spec;
mod terrain;
#[cfg(test)]
mod testing;
mod tome;
mod tree;
mod view;

pub use army::{Appraisal, Army, Line, Recruit};
pub use casualties::Casualty;
pub use catalogue::{Catalogue, Listing, Verb};
pub use close_call::{CloseCall, CloseCalls};
pub use dice::{Cup, Dice, DiceError};
pub use event::{Event, Phrase, Verdict};
pub use field::{Bounds, Choice, Field, Input};
pub use game::{Game, Settings, Side, SideId, Turn};
pub use house_rules::HouseRules;
pub use marks::Marks;
pub use need::{Answer, Form, Modifier, Need, Question, Roll};
pub use odds::Chance;
pub use order::{Action, Objection, Order, Target, options, stats, verbs};
pub use piece::{Condition, Design, Figures, Item, Kind, Piece, PieceId, Placement};
pub use points::Points;
pub use referee::{Progress, Referee, Refusal};
pub use ruleset::{Query, Quote, RULESETS, RulesetInfo};
pub use script::{Replies, Script, Step};
pub use terrain::{Ground, Terrain, TerrainId};
pub use text::Key;
pub use view::{Aim, Badge, Card, Guide, Note, Odds, Offer, Prospect, Role, Shape, Sheet, Status, TargetView, Tone};
