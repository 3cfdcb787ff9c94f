//! BrikWars rules, dice and exact odds over an event log.
//!
//! A [`Game`] is the fold of its [`Event`]s. A [`Referee`] turns an [`Action`] into events, pausing whenever it needs
//! a roll or an answer. Nothing here knows a camera, a file, a clock or hidden randomness. Lengths and places are
//! those of [`tabletop`], and files are read through [`text`].
//!
//! ```
//! use brikscope_rules::{Action, Answer, Design, Event, Game, Need, Order, PieceId, Placement, Referee, Settings};
//! use brikscope_rules::{Side, SideId, verbs};
//! use brikscope_rules::tabletop::{Degrees, Point};
//!
//! let mut game = Game::new(Settings::new("tome"));
//! let referee = Referee::new(game.settings())?;
//!
//! // Two troopers with pistols, 8 inches apart.
//! for (side, name, x) in [(SideId(0), "Ann", 10.0), (SideId(1), "Bob", 18.0)] {
//!     game.apply(&Event::Side { id: side, side: Side::default() });
//!     let mut trooper = referee.recruit(&game, name, Some(side), Design::new("spaceman", &["gyro-pistol"]))?;
//!     trooper.placement = Some(Placement::exact(Point::new(x, 10.0, 0.0), Degrees(0.0)));
//!     game.apply(&Event::Added { piece: trooper.into() });
//! }
//! game.extend(&referee.resolve(&game, &Order::new(verbs::START).into(), &[])?.events);
//!
//! // The attack pauses for its dice, and is run again with each answer: 4 to hit, then 6 damage against armor 5.
//! let (ann, bob) = (PieceId(1), PieceId(2));
//! let attack = Action::from(Order::new(verbs::ATTACK).by(ann).at(bob));
//! assert!(matches!(referee.resolve(&game, &attack, &[])?.need, Some(Need::Rolls(_))));
//! let progress = referee.resolve(&game, &attack, &[Answer::Faces(vec![4]), Answer::Faces(vec![6])])?;
//! assert_eq!(progress.need, None);
//!
//! game.extend(&progress.events);
//! assert!(game.piece(bob).is_some_and(|bob| !bob.is_alive()));
//! # Ok::<(), brikscope_rules::Refusal>(())
//! ```

// The layers, from the bottom up. Each uses only those before it, which `tests/layers.rs` checks.
mod model;

mod kit;

mod rulesets;

mod referee;

mod files;

#[cfg(test)]
mod testing;

pub use files::*;
pub use kit::RulesetInfo;
pub use model::*;
pub use referee::{Fitting, MarkChecker, Mend, Progress, Referee, Refusal};
pub use rulesets::{RULESETS, Rule, stat_glossary, stat_help};
pub use {tabletop, text};
