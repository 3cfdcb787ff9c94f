//! Armies and orders as the text that people write.

mod army_file;
mod generator;
mod script;

pub use script::{Replies, Script, Step};
