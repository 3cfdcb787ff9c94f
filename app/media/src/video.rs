//! Annotated video. A [`Timeline`] says what is on the screen when; [`render`] paints and encodes it.

mod budget;
mod cuts;
mod graphics;
mod mp4;
mod render;
mod scene;
mod timeline;
mod tracks;

pub(crate) use render::{Format, render};
pub(crate) use scene::SceneBuilder;
pub(crate) use timeline::Timeline;
pub use tracks::Chapter;
