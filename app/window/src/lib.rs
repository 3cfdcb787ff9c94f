//! The window: shows a battle and sends it commands.
//!
//! [`App`] shows one screen at a time. Screens share a shell (notices, the open battle, navigation), a theme, a few
//! widgets and the table view. None of them knows which ruleset is in play, and none waits for the battle: each
//! draws a snapshot, and sends commands whose replies come in a later frame.

mod app;
mod awake;
mod bricks;
mod camera_view;
mod desktop;
mod ffmpeg_hint;
mod forms;
mod input_queue;
mod job;
mod notices;
mod packed_files;
mod photograph_inbox;
mod picture;
mod portraits;
mod questions;
mod route;
mod screens;
mod sharing;
mod sheet_form;
mod shell;
mod table;
mod theme;
mod unit_editor;
mod watch_window;
mod widgets;

pub use app::{App, Start, WindowError, run};
