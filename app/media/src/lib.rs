//! Pictures, video, reports and print sheets made from a battle.

pub mod fonts;
mod h264;
pub mod inspection;
pub mod print;

mod archive;
mod close_ups;
mod encoder;
mod error;
mod export;
mod map;
mod mask;
mod paint;
mod portraits;
mod poster;
mod progress;
mod projection;
mod recorder;
mod replay;
mod report;
mod retouch;
mod story;
mod video;

pub use close_ups::{CLOSE_UPS, add_close_up, add_sent_close_up, remove_positions};
pub use error::Error;
pub use export::{Clip, Megabytes, Request, Style, export};
pub use h264::H264Encoder;
pub use map::{map_png, players_maps};
pub use mask::{Landmarks, Mask, MaskCache, MaskedFrame, TableSpace, Thumbnail};
pub use paint::Painter;
pub use portraits::{cut_portrait, portrait_path};
pub use poster::poster;
pub use progress::{Exported, Progress};
pub use recorder::{Recorder, save_still, space_warning, still_jpeg};
pub use replay::{Replay, ReplayEntry, ReplayPicture, ReplayView};
pub use report::{Addresses, Beat, Illustration, Place, Post, Report, beats, narrated_lines};
pub use retouch::TagCover;
pub use story::{Happening, footage_length};
pub use video::Chapter;
