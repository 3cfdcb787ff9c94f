//! Reads files as people type and save them.
//!
//! ```
//! use brikscope_text::{Key, suggestion};
//!
//! assert_eq!(Key::new("Gyro Pistol"), "gyro-pistol");
//! assert_eq!(Key::new("Zoe\u{308}"), Key::new("Zoë"));
//! assert_eq!(suggestion("gyro-pistl", ["bow", "gyro-pistol"]), "did you mean \"gyro-pistol\"?");
//! ```

mod document;
mod key;
mod lenient;
mod located_error;
mod showing;
mod toml_tree;
mod typography;
mod wording;

pub use document::{Document, Problem, check_version};
pub use key::{Key, suggestion, unknown, yes_or_no};
pub use located_error::LocatedError;
pub use showing::{check_length, excerpt, is_control, printable};
pub use toml_tree::{Node, Table};
pub use wording::{agreeing, listed, percent, possessive};
