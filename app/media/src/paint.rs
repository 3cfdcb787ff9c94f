//! The CPU painter: a [`Drawing`] onto pictures and video frames.

mod overlay_layer;
mod planes;
mod typesetter;

use battle::overlay::{Colour, Drawing, Primitive, Rect, Spot};
use calibration::PictureSize;
use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, RgbaImage};
pub(crate) use overlay_layer::OverlayLayer;
pub(crate) use planes::{Framing, Planes};
pub(crate) use typesetter::Typesetter;
use vello_cpu::color::AlphaColor;
use vello_cpu::kurbo::{self, Affine, BezPath, Cap, Shape, Stroke};
use vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, Resources, TargetInit};

use crate::Error;

/// Paints drawings, and measures the text that goes into them.
pub struct Painter {
    context: RenderContext,
    resources: Resources,
    pub(crate) typesetter: Typesetter,
}

impl Default for Painter {
    fn default() -> Self {
        Self { context: RenderContext::new(1, 1), resources: Resources::new(), typesetter: Typesetter::default() }
    }
}

impl Painter {
    /// The width of one line of `text` whose em is `size`.
    pub fn measure(&self, text: &str, size: f32) -> f32 {
        self.typesetter.width(text, size)
    }

    /// Paints `drawing` over an opaque `picture`.
    pub fn paint(&mut self, drawing: &Drawing, picture: &mut RgbaImage) {
        let size = PictureSize::new(picture.width(), picture.height());
        self.render(drawing.primitives.iter(), [0, 0], size, picture, TargetInit::SrcOver);
    }

    /// `drawing` on a plain ground.
    pub(crate) fn picture(&mut self, drawing: &Drawing, size: PictureSize, ground: Colour) -> RgbImage {
        let mut picture = RgbaImage::from_pixel(size.width, size.height, image::Rgba(ground.0));
        self.paint(drawing, &mut picture);
        picture.convert()
    }

    /// Paints the part of `primitives` that is `size` large from `origin`, as premultiplied RGBA.
    fn render<'a>(
        &mut self,
        primitives: impl Iterator<Item = &'a Primitive>,
        origin: [usize; 2],
        size: PictureSize,
        pixels: &mut [u8],
        target_init: TargetInit,
    ) {
        let (width, height) = (size.width as u16, size.height as u16);
        self.context.reset_and_resize(width, height);
        let shift = Affine::translate((-(origin[0] as f64), -(origin[1] as f64)));
        primitives.for_each(|primitive| self.add(primitive, shift));
        self.context.flush();
        if let Some(target) = PixmapMut::new(width, height, pixels) {
            let settings = RasterizerSettings { target_init, ..RasterizerSettings::default() };
            self.context.render_with(target, &mut self.resources, settings);
        }
    }

    fn add(&mut self, primitive: &Primitive, shift: Affine) {
        let (Primitive::Fill { colour, .. }
        | Primitive::Line { colour, .. }
        | Primitive::Plate { colour, .. }
        | Primitive::Text { colour, .. }) = primitive;
        let [red, green, blue, alpha] = colour.0;
        self.context.set_paint(AlphaColor::from_rgba8(red, green, blue, alpha));
        self.context.set_transform(shift);
        match primitive {
            Primitive::Fill { points, .. } => self.context.fill_path(&polyline(points, true)),
            Primitive::Line { points, closed, width, .. } => {
                self.context.set_stroke(Stroke::new(f64::from(*width)).with_caps(Cap::Round));
                self.context.stroke_path(&polyline(points, *closed));
            }
            Primitive::Plate { rect, radius, .. } => {
                let plate =
                    kurbo::Rect::from_points(point(rect.min), point(rect.max)).to_rounded_rect(f64::from(*radius));
                self.context.fill_path(&plate.to_path(0.1));
            }
            Primitive::Text { centre, text, size, .. } => {
                let place = Affine::translate(point(*centre).to_vec2()) * Affine::scale(f64::from(*size));
                self.context.set_transform(shift * place);
                self.context.fill_path(&self.typesetter.line(text).outline);
            }
        }
    }

    /// All that a primitive may touch.
    fn reach(&self, primitive: &Primitive) -> Rect {
        let around = |points: &[Spot]| Rect::around(points.iter().copied()).unwrap_or_default();
        let rect = match primitive {
            Primitive::Fill { points, .. } => around(points),
            Primitive::Line { points, width, .. } => around(points).grown(width / 2.0),
            Primitive::Plate { rect, .. } => *rect,
            Primitive::Text { centre, text, size, .. } => {
                let ink = self.typesetter.line(text).ink;
                around(&[ink.min, ink.max].map(|[x, y]| [centre[0] + x * size, centre[1] + y * size]))
            }
        };
        rect.grown(2.0)
    }
}

fn point([x, y]: Spot) -> kurbo::Point {
    kurbo::Point::new(f64::from(x), f64::from(y))
}

fn polyline(points: &[Spot], closed: bool) -> BezPath {
    let mut path = BezPath::new();
    if let [first, rest @ ..] = points {
        path.move_to(point(*first));
        rest.iter().for_each(|&spot| path.line_to(point(spot)));
        if closed {
            path.close_path();
        }
    }
    path
}

pub(crate) fn jpeg(picture: &RgbImage, quality: u8) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))?;
    Ok(bytes)
}

pub(crate) fn png(picture: &RgbImage) -> Result<Vec<u8>, Error> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}
