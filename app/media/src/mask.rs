//! What of a camera's picture may be kept or shown to others: the table, and none of the room.
//!
//! A [`TableSpace`] says what that is in inches, and a [`Mask`] which pixels it covers for one camera. Whatever writes
//! a camera's picture takes a [`MaskedFrame`]. A mask is only as good as the camera's pose, so [`Thumbnail`] and
//! [`Landmarks`] tell whether a picture was really taken from there.

mod landmarks;
mod silhouette;
mod space;
#[cfg(test)]
mod tests;
mod thumbnail;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use battle::overlay::{Colour, Rect};
use calibration::{Camera, PictureSize};
use image::RgbaImage;
use image::buffer::ConvertBuffer;
use vision::Frame;

pub use self::landmarks::Landmarks;
pub(crate) use self::landmarks::tag_poses;
pub use self::space::TableSpace;
pub use self::thumbnail::Thumbnail;
use crate::Error;
use crate::paint::{Planes, png};

/// A mask is made of squares of this many pixels a side, so that no colour sample of a video straddles its edge.
const BLOCK: usize = 2;
/// What stands in for the room.
const BLANK: Colour = Colour::INK;

/// The pixels of a picture that show the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    size: PictureSize,
    /// For each row of blocks, the runs of blocks that are kept: in order, and apart.
    rows: Vec<Vec<Range<usize>>>,
}

impl Mask {
    /// The pixels in which `camera` sees `space`. None if there are none, or if its pictures have another shape.
    pub fn new(space: &TableSpace, camera: &Camera, size: PictureSize) -> Option<Self> {
        let camera = camera.fitted_to(size)?;
        let [width, height] = [size.width, size.height].map(|side| (side as usize).div_ceil(BLOCK));
        let mut rows = vec![Vec::new(); height];
        for face in space.faces() {
            silhouette::fill(&silhouette::outline(&camera, &face), width, &mut rows);
        }
        rows.iter_mut().for_each(merge);
        rows.iter().any(|runs| !runs.is_empty()).then_some(Self { size, rows })
    }

    /// The smallest rectangle that holds all that is kept.
    pub(crate) fn bounds(&self) -> Rect {
        let corners = self
            .rows
            .iter()
            .enumerate()
            .flat_map(|(row, runs)| runs.iter().flat_map(move |run| [[run.start, row], [run.end, row + 1]]));
        Rect::around(corners.map(|corner| corner.map(|block| (block * BLOCK) as f32))).unwrap_or_default()
    }

    fn keeps(&self, x: usize, y: usize) -> bool {
        self.rows.get(y / BLOCK).is_some_and(|runs| runs.iter().any(|run| run.contains(&(x / BLOCK))))
    }

    /// Whether a stored picture was masked. Its own mask may have kept a little more, and saving it has added noise.
    pub(crate) fn has_blanked(&self, picture: &RgbaImage) -> bool {
        const NOISE: u8 = 6;
        let samples = picture.enumerate_pixels().filter(|(x, y, _)| x % 8 == 0 && y % 8 == 0);
        let (mut outside, mut blank) = (0, 0);
        for (.., pixel) in samples.filter(|&(x, y, _)| !self.keeps(x as usize, y as usize)) {
            outside += 1;
            blank += usize::from(pixel.0.iter().zip(BLANK.0).all(|(value, blank)| value.abs_diff(blank) <= NOISE));
        }
        3 * blank >= 2 * outside
    }

    /// Blanks all that is not kept of a picture of its size.
    pub(crate) fn blank_picture(&self, picture: &mut RgbaImage) {
        self.blank(picture.as_chunks_mut().0, self.size.width as usize, BLOCK, BLANK.0);
    }

    /// Sets all that is not kept to `blank`, in a plane `width` samples wide with `per_block` to a block's side.
    fn blank<T: Copy>(&self, samples: &mut [T], width: usize, per_block: usize, blank: T) {
        for (index, row) in samples.chunks_exact_mut(width).enumerate() {
            let mut kept_to = 0;
            for run in self.rows.get(index / per_block).into_iter().flatten() {
                row[kept_to..(run.start * per_block).min(width)].fill(blank);
                kept_to = (run.end * per_block).min(width);
            }
            row[kept_to..].fill(blank);
        }
    }
}

/// Puts runs in order, and joins those that touch.
fn merge(runs: &mut Vec<Range<usize>>) {
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
}

/// Keeps a mask for as long as the camera and the table stay as they are.
#[derive(Default)]
pub struct MaskCache {
    made_for: Option<(TableSpace, Camera, PictureSize)>,
    mask: Option<Arc<Mask>>,
}

impl MaskCache {
    /// As [`Mask::new`].
    pub fn get(&mut self, space: &TableSpace, camera: &Camera, size: PictureSize) -> Option<Arc<Mask>> {
        if self.made_for.as_ref().is_none_or(|old| (&old.0, &old.1, old.2) != (space, camera, size)) {
            self.mask = Mask::new(space, camera, size).map(Arc::new);
            self.made_for = Some((space.clone(), camera.clone(), size));
        }
        self.mask.clone()
    }
}

/// A frame whose pixels can be read only with the room blanked, unless the whole picture was asked for.
/// Making one costs nothing: the work is done by whichever thread reads it.
#[derive(Clone, Debug)]
pub struct MaskedFrame {
    frame: Frame,
    mask: Option<Arc<Mask>>,
}

impl MaskedFrame {
    /// What `mask` keeps of `frame`. None if the mask is for pictures of another size.
    pub fn new(frame: Frame, mask: Arc<Mask>) -> Option<Self> {
        (frame.size() == mask.size).then_some(Self { frame, mask: Some(mask) })
    }

    /// All of `frame`, with the room and whoever is in it.
    pub fn whole(frame: Frame) -> Self {
        Self { frame, mask: None }
    }

    /// Whether nothing of it is masked.
    pub fn is_whole(&self) -> bool {
        self.mask.is_none()
    }

    /// Width and height in pixels.
    pub fn size(&self) -> PictureSize {
        self.frame.size()
    }

    /// The time since its source began.
    pub fn time(&self) -> Duration {
        self.frame.time()
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        png(&self.rgba().convert())
    }

    /// The picture in colour.
    pub fn rgba(&self) -> RgbaImage {
        let mut picture = self.frame.rgba();
        if let Some(mask) = &self.mask {
            mask.blank_picture(&mut picture);
        }
        picture
    }

    /// The picture as video encoders take it.
    pub(crate) fn planes(&self) -> Planes {
        let mut planes = Planes::of(&self.frame);
        if let Some(mask) = &self.mask {
            let width = planes.size().width as usize;
            let [y, u, v] = Planes::samples_of(BLANK);
            mask.blank(planes.plane_mut(0), width, BLOCK, y);
            mask.blank(planes.plane_mut(1), width / BLOCK, 1, u);
            mask.blank(planes.plane_mut(2), width / BLOCK, 1, v);
        }
        planes
    }

    /// The picture as a frame like any other.
    pub fn to_frame(&self) -> Frame {
        if self.mask.is_some() { Frame::from_rgba(self.rgba(), self.frame.time()) } else { self.frame.clone() }
    }

    /// The same with the room transparent, so that it is not taken for something dark.
    pub fn cut_out(&self) -> Frame {
        let mut picture = self.frame.rgba();
        if let Some(mask) = &self.mask {
            mask.blank(picture.as_chunks_mut().0, mask.size.width as usize, BLOCK, Colour::CLEAR.0);
        }
        Frame::from_rgba(picture, self.frame.time())
    }

    /// The thumbnail of what is kept.
    pub fn thumbnail(&self) -> Thumbnail {
        Thumbnail::within(&self.frame, |x, y| self.mask.as_ref().is_none_or(|mask| mask.keeps(x, y)))
    }

    /// The rectangle outside which all is blank; none for the whole picture.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.mask.as_deref().map(Mask::bounds)
    }
}
