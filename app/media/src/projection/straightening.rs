//! A picture as if it had been taken level, and squarely from the table's nearest side.
//!
//! Only the table's own plane can be put right. Whatever stands on it leans as the view is swung round, so a picture
//! from well off a side is only levelled.

use battle::overlay::{Colour, Rect};
use calibration::{Camera, Homography, Pixel};
use image::{RgbaImage, imageops};
use tabletop::{Degrees, Point, TableSize};

use super::{Projection, fitted};
use crate::Error;
use crate::paint::{Framing, Planes};

/// The furthest that the view is swung round the table, unless it is from this steeply above.
const MOST_SWING: Degrees = Degrees(25.0);
const OVERHEAD: Degrees = Degrees(65.0);
/// A table with a corner further out of the picture than this share of its width is left as it is.
const MOST_CUT_OFF: f32 = 0.1;

impl Projection {
    /// The same with the table straight, and cropped to the `shown` points.
    pub(crate) fn straightened(self, shown: &[Point]) -> Self {
        let Some((size, Some(camera))) = &self.picture else { return self };
        let picture = Framing::whole(*size, *size).bounds().grown(size.width as f32 * MOST_CUT_OFF);
        let is_in_picture = |at: &Pixel| picture.nearest([at.x as f32, at.y as f32]) == [at.x as f32, at.y as f32];
        let straightening = square_on(camera, self.table).and_then(|wanted| {
            let scale = f64::from(size.width) / f64::from(camera.size().width);
            let pair = |corner: Point| {
                let (seen, wanted) = (self.pixel(corner).filter(is_in_picture)?, wanted.project(corner)?);
                Some(([seen.x, seen.y], [wanted.x * scale, wanted.y * scale]))
            };
            Homography::fit(&self.table.corners().into_iter().map(pair).collect::<Option<Vec<_>>>()?)
        });
        if straightening.is_none() {
            return self;
        }
        let straight = Self { straightening, ..self };
        Self { crop: straight.rect_around(shown.iter().copied()), ..straight }
    }

    /// The part of `planes` that `framing` shows.
    pub(crate) fn picture(&self, planes: &Planes, framing: Framing) -> Result<RgbaImage, Error> {
        let Some(back) = self.straightening.and_then(|straightening| straightening.inverse()) else {
            return planes.view(framing)?.rgba();
        };
        let (Rect { min, max }, step) = (framing.part, framing.part.size()[0] / framing.size.width as f32);
        let taken = |[x, y]: [f32; 2]| back.map([f64::from(x) - 0.5, f64::from(y) - 0.5]);
        let corners = [min, [max[0], min[1]], max, [min[0], max[1]]].map(|corner| taken(corner).map(|at| at as f32));
        let (whole, part) =
            (Framing::whole(planes.size(), planes.size()).bounds(), Rect::around(corners).unwrap_or_default());
        let part = Rect { min: whole.nearest(part.grown(4.0).min), max: whole.nearest(part.grown(4.0).max) };
        // It is shrunk first, since picking single pixels out of a large picture would make the studs shimmer.
        let shrunk = Framing::around(part, fitted(part, framing.size.width.max(framing.size.height) * 3 / 2));
        let source = planes.view(shrunk)?.rgba()?;
        Ok(RgbaImage::from_fn(framing.size.width, framing.size.height, |x, y| {
            let [x, y] =
                shrunk.spot(taken([min[0] + (x as f32 + 0.5) * step, min[1] + (y as f32 + 0.5) * step]).into());
            imageops::interpolate_bilinear(&source, x - 0.5, y - 0.5).unwrap_or(Colour::INK.0.into())
        }))
    }
}

/// A level camera as far and as high as `camera`, that looks at the table's middle.
fn square_on(camera: &Camera, table: TableSize) -> Option<Camera> {
    let (middle, eye) = (table.centre(), camera.position());
    let pixel = camera.project(middle)?;
    let up = middle.heading_to(camera.locate(Pixel::new(pixel.x, pixel.y - 10.0), middle.z)?);
    let away = eye.plan_distance(middle).max(eye.z / 100.0);
    let is_overhead = eye.z.0.atan2(away.0).to_degrees() > OVERHEAD.0;
    let ahead = if is_overhead { up } else { eye.heading_to(middle) };
    let square = Degrees((ahead.0 / 90.0).round() * 90.0);
    let ahead = if is_overhead || square.away_from(ahead) <= MOST_SWING { square } else { ahead };
    let from = middle.stepped(ahead, -away).at_height(eye.z);
    Some(Camera::looking_at(from, middle, camera.pixels_per_inch(middle)? * from.distance(middle).0, camera.size()))
}
