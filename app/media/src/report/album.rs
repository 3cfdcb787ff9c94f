//! Numbers a report's pictures, and encodes each small enough to post.

use std::sync::Arc;

use image::{RgbImage, imageops};

use super::Illustration;
use crate::Error;
use crate::paint::{jpeg, png};
use crate::story::one_line;

/// phpBB's default limit on an attachment, which is the smallest of any place's.
const MOST_BYTES: usize = 256 * 1024;
/// A JPEG gets the first of these at which it fits. If none does, it is made smaller.
const QUALITIES: [u8; 3] = [85, 72, 60];
/// In characters. With its address a picture must fit in a message on Discord.
const LONGEST_CAPTION: usize = 300;

/// The files so far.
#[derive(Default)]
pub(super) struct Album(Vec<Arc<[u8]>>);

impl Album {
    /// Numbers a picture, which may be a drawing. There is none if it is the opening picture again.
    pub(super) fn add(
        &mut self,
        kind: &str,
        caption: &str,
        picture: &RgbImage,
        is_drawn: bool,
    ) -> Result<Vec<Illustration>, Error> {
        let drawn = is_drawn.then(|| png(picture)).transpose()?.filter(|bytes| bytes.len() <= MOST_BYTES);
        let extension = if drawn.is_some() { "png" } else { "jpg" };
        let bytes: Arc<[u8]> = drawn.map_or_else(|| fitting_jpeg(picture), Ok)?.into();
        if kind == "table" && self.0.first() == Some(&bytes) {
            return Ok(Vec::new());
        }
        self.0.push(Arc::clone(&bytes));
        let (count, caption) = (self.0.len(), one_line(caption).chars().take(LONGEST_CAPTION).collect::<String>());
        let (name, caption) = (format!("{count:03}-{kind}.{extension}"), format!("{count}. {caption}"));
        Ok(vec![Illustration { name, caption, bytes, beat: None, close_up: None }])
    }
}

fn fitting_jpeg(picture: &RgbImage) -> Result<Vec<u8>, Error> {
    for quality in QUALITIES {
        let bytes = jpeg(picture, quality)?;
        if bytes.len() <= MOST_BYTES {
            return Ok(bytes);
        }
    }
    let [width, height] = [picture.width(), picture.height()].map(|side| (side * 4 / 5).max(1));
    fitting_jpeg(&imageops::resize(picture, width, height, imageops::FilterType::Triangle))
}
