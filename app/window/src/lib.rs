//! The window: shows a battle and sends it commands.
//!
//! [`App`] shows one screen at a time. Screens share a shell (notices, the open battle, navigation), a theme, a few
//! widgets and the table view. None of them knows which ruleset is in play.

mod app;
mod awake;
mod formation;
mod forms;
mod job;
mod notices;
mod packed_files;
mod portraits;
mod questions;
mod route;
mod screens;
mod shell;
mod table;
mod theme;
mod widgets;
mod words;

pub use app::{App, Start, WindowError, run};
