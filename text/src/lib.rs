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
mod encoding;
mod fault;
mod key;
mod lenient;
mod showing;
mod typography;
mod wording;

pub use document::{Document, Problem};
pub use key::{Key, suggestion, unknown, yes_or_no};
pub use showing::{excerpt, is_control, printable};
pub use wording::{listed, percent};
