//! How the table appears in a frame: through the camera that took the picture, or from straight above on a map.

mod straightening;

use battle::overlay::{Drawing, LabelLayout, Overlay, Rect, Viewport};
use calibration::{Camera, Homography, PictureSize, Pixel};
use tabletop::{Point, TableSize};

use crate::paint::{Framing, Painter};

/// A map is treated as a picture with so many pixels to the inch.
const MAP_SCALE: f64 = 40.0;
/// A picture is not cropped to fewer pixels a side than this.
const SMALLEST_CROP: f32 = 64.0;
/// A close-up shows at least this share of the wide view.
const CLOSEST: f32 = 0.36;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Projection {
    table: TableSize,
    /// The picture's size, and its camera if that was found in a picture of its shape. None for a map.
    picture: Option<(PictureSize, Option<Camera>)>,
    /// The part of the picture that is shown; none for all of it.
    crop: Option<Rect>,
    /// From the picture as it was taken to the picture as it is shown.
    straightening: Option<Homography>,
}

impl Projection {
    pub(crate) fn new(table: TableSize, picture: Option<PictureSize>, camera: Option<&Camera>) -> Self {
        let fitting = |size| camera.filter(|camera| camera.fitted_to(size).is_some()).cloned();
        Self { table, picture: picture.map(|size| (size, fitting(size))), crop: None, straightening: None }
    }

    pub(crate) fn cropped(self, crop: Option<Rect>) -> Self {
        Self { crop, ..self }
    }

    pub(crate) fn is_map(&self) -> bool {
        self.picture.is_none()
    }

    pub(crate) fn pixel(&self, point: Point) -> Option<Pixel> {
        let Some((size, camera)) = &self.picture else {
            return Some(Pixel::new(point.x.0 * MAP_SCALE, (self.table.depth - point.y).0 * MAP_SCALE));
        };
        let camera = camera.as_ref()?;
        // An odd last column is not a change of scale.
        let scale = f64::from(size.width & !1) / f64::from((camera.size().width & !1).max(1));
        let pixel = camera.project(point).map(|pixel| [pixel.x, pixel.y].map(|at| (at + 0.5) * scale - 0.5))?;
        Some(self.straightening.map_or(pixel, |straightening| straightening.map(pixel)).into())
    }

    fn rect_around(&self, points: impl IntoIterator<Item = Point>) -> Option<Rect> {
        Rect::around(
            points.into_iter().filter_map(|point| self.pixel(point)).map(|pixel| [pixel.x as f32, pixel.y as f32]),
        )
    }

    /// The part of the picture or the map that is shown at rest.
    pub(crate) fn extent(&self) -> Rect {
        let Some((size, _)) = self.picture else {
            let table = self.rect_around(self.table.corners()).unwrap_or_default();
            return table.grown(table.size()[0].max(table.size()[1]) * 0.035);
        };
        if let (Some(_), Some(crop)) = (self.straightening, self.crop) {
            return crop;
        }
        let whole = Rect::sized([0.0; 2], [(size.width & !1) as f32, (size.height & !1) as f32]);
        let cropped = self.crop.map(|crop| Rect { min: whole.nearest(crop.min), max: whole.nearest(crop.max) });
        cropped.filter(|rect| rect.size().iter().all(|&side| side >= SMALLEST_CROP)).unwrap_or(whole)
    }

    /// A framing within `wide` that shows `points` with room for their labels.
    pub(crate) fn close_up(&self, wide: Framing, points: &[Point]) -> Framing {
        let Some(rect) = self.rect_around(points.iter().copied()) else { return wide };
        let [width, height] = wide.part.size();
        let share = (rect.size()[0] / width + 0.2).max(rect.size()[1] / height + 0.3).clamp(CLOSEST, 1.0);
        let (part, extent) = (Rect::about(rect.centre(), [width * share, height * share]), self.extent());
        // It stays on the picture if it fits there, and a map has no edge to keep to.
        let limits = if self.is_map() { wide.part } else { extent.union(Rect::about(extent.centre(), part.size())) };
        Framing { part: part.slid_into(limits), ..wide }
    }

    /// `overlay` as `framing` shows it, with its labels inside `bounds`.
    pub(crate) fn draw(
        &self,
        overlay: &Overlay,
        framing: Framing,
        bounds: Rect,
        painter: &Painter,
        layout: &mut LabelLayout,
    ) -> Drawing {
        let project = |point: Point| self.pixel(point).map(|pixel| framing.spot(pixel));
        let measure = |text: &str, size: f32| painter.measure(text, size);
        let view =
            Viewport { project: &project, measure: &measure, bounds: framing.bounds(), scale: scale(framing.size) };
        overlay.project_within(&view, bounds, layout)
    }
}

/// The size of text and lines in a frame of `size`.
pub(crate) fn scale(size: PictureSize) -> f32 {
    ((size.area() as f32).sqrt() / 960.0).max(0.72).min(size.width as f32 / 640.0)
}

/// The largest even size of the shape of `rect` that has no side over `longest`, and is no larger than `rect`.
pub(crate) fn fitted(rect: Rect, longest: u32) -> PictureSize {
    let [width, height] = rect.size();
    let shrink = (longest as f32 / width.max(height)).min(1.0);
    let even = |side: f32| ((side * shrink / 2.0).round() as u32 * 2).max(2);
    PictureSize::new(even(width), even(height))
}
