//! Pictures as video encoders take them, and the part of one that a frame shows.

use std::ops::Range;

use battle::overlay::{Colour, Rect, Spot};
use calibration::{PictureSize, Pixel};
use image::RgbaImage;
use vision::Frame;

use crate::Error;

/// Which part of a picture fills a frame. The part has the frame's shape, and may reach beyond the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framing {
    /// In the picture's pixels, from its top-left corner.
    pub(crate) part: Rect,
    pub(crate) size: PictureSize,
}

impl Framing {
    /// The framing that just shows all of `wanted`.
    pub(crate) fn around(wanted: Rect, size: PictureSize) -> Self {
        let [width, height] = sides(size);
        let scale = (wanted.size()[0] / width).max(wanted.size()[1] / height).max(1e-3);
        Self { part: Rect::about(wanted.centre(), [width * scale, height * scale]), size }
    }

    pub(crate) fn whole(picture: PictureSize, size: PictureSize) -> Self {
        Self::around(Rect::sized([0.0; 2], sides(picture)), size)
    }

    /// The framing a `share` of the way to `other`.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: Spot, to: Spot| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
        Self { part: Rect { min: mix(self.part.min, other.part.min), max: mix(self.part.max, other.part.max) }, ..self }
    }

    /// The frame's own rectangle.
    pub(crate) fn bounds(self) -> Rect {
        Rect::sized([0.0; 2], sides(self.size))
    }

    /// Where a pixel of the picture lands in the frame.
    pub(crate) fn spot(self, pixel: Pixel) -> Spot {
        [
            (pixel.x as f32 + 0.5 - self.part.min[0]) / self.step(),
            (pixel.y as f32 + 0.5 - self.part.min[1]) / self.step(),
        ]
    }

    /// Pixels of the picture for each of the frame.
    fn step(self) -> f32 {
        self.part.size()[0] / self.size.width as f32
    }
}

fn sides(size: PictureSize) -> Spot {
    [size.width as f32, size.height as f32]
}

/// I420: a plane of brightness, then two of colour at half the size. BT.601, video range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Planes {
    size: PictureSize,
    bytes: Vec<u8>,
}

impl Planes {
    /// The nearest size that has whole colour samples.
    pub(crate) fn even(size: PictureSize) -> PictureSize {
        PictureSize::new((size.width & !1).max(2), (size.height & !1).max(2))
    }

    pub(crate) fn of(frame: &Frame) -> Self {
        let (size, mut bytes) = (Self::even(frame.size()), frame.i420());
        bytes.resize(size.area() * 3 / 2, 128);
        Self { size, bytes }
    }

    pub(crate) fn plain(size: PictureSize, colour: Colour) -> Self {
        Self::filled(size, Self::samples_of(colour))
    }

    /// What each plane holds where the picture has this colour.
    pub(crate) fn samples_of(colour: Colour) -> [u8; 3] {
        premultiplied_yuv(colour.0.map(i32::from))
    }

    pub(super) fn filled(size: PictureSize, values: [u8; 3]) -> Self {
        let mut planes = Self { size, bytes: vec![0; size.area() * 3 / 2] };
        for (plane, value) in values.into_iter().enumerate() {
            planes.plane_mut(plane).fill(value);
        }
        planes
    }

    pub(crate) fn size(&self) -> PictureSize {
        self.size
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Becomes a copy of `other`, in the memory that it has.
    pub(crate) fn copy(&mut self, other: &Self) {
        self.size = other.size;
        self.bytes.clone_from(&other.bytes);
    }

    fn range(&self, plane: usize) -> Range<usize> {
        let quarter = self.size.area() / 4;
        if plane == 0 { 0..4 * quarter } else { (3 + plane) * quarter..(4 + plane) * quarter }
    }

    pub(super) fn plane(&self, plane: usize) -> &[u8] {
        &self.bytes[self.range(plane)]
    }

    pub(crate) fn plane_mut(&mut self, plane: usize) -> &mut [u8] {
        let range = self.range(plane);
        &mut self.bytes[range]
    }

    /// Where each plane has a pixel, if it is in the picture.
    fn indices(&self, [x, y]: [i32; 2]) -> Option<[usize; 3]> {
        let (x, y, width) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?, self.size.width as usize);
        let colour = self.size.area() + y / 2 * (width / 2) + x / 2;
        (x < width && y < self.size.height as usize).then_some([y * width + x, colour, colour + self.size.area() / 4])
    }

    /// A pixel's Y, U and V.
    pub(crate) fn sample(&self, at: [i32; 2]) -> Option<[u8; 3]> {
        Some(self.indices(at)?.map(|index| self.bytes[index]))
    }

    pub(crate) fn set(&mut self, at: [i32; 2], sample: [u8; 3]) {
        self.indices(at).into_iter().flatten().zip(sample).for_each(|(index, value)| self.bytes[index] = value);
    }

    /// The picture as `framing` shows it, with dark bars wherever that reaches beyond it.
    pub(crate) fn framed(self, framing: Framing) -> Result<Self, Error> {
        if framing.size == self.size && framing.part == framing.bounds() { Ok(self) } else { self.view(framing) }
    }

    /// As [`framed`](Self::framed), keeping the picture.
    pub(crate) fn view(&self, framing: Framing) -> Result<Self, Error> {
        let mut frame = Self::plain(framing.size, Colour::INK);
        for (plane, shrink) in [1, 2, 2].into_iter().enumerate() {
            let [from, to] =
                [self.size, framing.size].map(|size| PictureSize::new(size.width / shrink, size.height / shrink));
            let origin = framing.part.min.map(|low| low / shrink as f32);
            vision::planes::resample((self.plane(plane), from), (frame.plane_mut(plane), to), origin, framing.step())?;
        }
        Ok(frame)
    }

    pub(crate) fn rgba(&self) -> Result<RgbaImage, Error> {
        Ok(vision::planes::rgba(&self.bytes, self.size)?)
    }
}

/// Premultiplied RGBA as premultiplied Y, U and V.
#[inline]
pub(super) fn premultiplied_yuv([red, green, blue, alpha]: [i32; 4]) -> [u8; 3] {
    [
        ((66 * red + 129 * green + 25 * blue + 16 * alpha + 128) >> 8) as u8,
        ((-38 * red - 74 * green + 112 * blue + 128 * alpha + 255) >> 8) as u8,
        ((112 * red - 94 * green - 18 * blue + 128 * alpha + 255) >> 8) as u8,
    ]
}
