//! Annotated video. A [`Script`] says what is on the screen when; [`shoot`] paints and encodes it.

mod cuts;
mod graphics;
mod scene;
mod script;
mod shoot;
mod tracks;

pub(crate) use scene::Stage;
pub(crate) use script::Script;
pub(crate) use shoot::{Format, shoot};
pub use tracks::Chapter;
