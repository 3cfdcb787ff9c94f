//! Between the table, a picture's pixels and the screen.

use std::sync::Arc;

use battle::overlay::{self, Drawing, LabelLayout, Overlay, Spot, Viewport};
use calibration::{Camera, PictureSize, Pixel};
use emath::{Pos2, Rect, Vec2, pos2, vec2};
use tabletop::{Inches, Point, TableSize};

/// The room left round the table, as a share of its size.
const MARGIN: f32 = 0.012;
/// The crop moves in so many steps across a picture. More fit the table more snugly, and jump more often.
const CROP_STEPS: f32 = 96.0;
/// A shift of fewer points than this does not show, and is not worth laying the overlay out again.
const TREMBLE: f32 = 0.4;
/// A close-up is no nearer than this, so that it is still plain where on the table it is.
const CLOSE_UP_ZOOM: f32 = 2.6;

/// The flat thing that is shown. Its coordinates are a picture's pixels, or a map's inches from the far-left corner.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Surface {
    /// A picture. With a `camera` it maps to the table, and with a `table` as well the view is cropped to that.
    Picture { size: PictureSize, camera: Option<Arc<Camera>>, table: Option<TableSize> },
    /// A top-down map.
    Map(TableSize),
}

impl Surface {
    fn place(&self, point: Point) -> Option<Pos2> {
        match self {
            Self::Picture { camera, .. } => camera.as_ref()?.project(point).map(|at| pos2(at.x as f32, at.y as f32)),
            Self::Map(table) => Some(pos2(point.x.0 as f32, (table.depth - point.y).0 as f32)),
        }
    }

    /// The part that is in view before any zooming.
    fn subject(&self) -> Rect {
        let around = |table: &TableSize| {
            let corners: Vec<Pos2> =
                table.corners().map(|corner| self.place(corner)).into_iter().collect::<Option<_>>()?;
            Some(Rect::from_points(&corners).scale_from_center(1.0 + 2.0 * MARGIN))
        };
        match self {
            Self::Map(table) => around(table).map_or(Rect::ZERO, |rect| rect.scale_from_center(1.0 + 3.0 * MARGIN)),
            Self::Picture { size, table, .. } => {
                let whole = Rect::from_min_size(pos2(-0.5, -0.5), vec2(size.width as f32, size.height as f32));
                // Coarse steps, so that the picture holds still while the camera's pose is refined.
                let step = whole.width() / CROP_STEPS;
                let coarse =
                    |rect: Rect| Rect { min: (rect.min / step).floor() * step, max: (rect.max / step).ceil() * step };
                let cropped = table.as_ref().and_then(around).map(|rect| coarse(rect).intersect(whole));
                cropped.filter(Rect::is_positive).unwrap_or(whole)
            }
        }
    }
}

/// How the player has zoomed, panned and turned the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PanZoom {
    /// It is 1 with the whole table in view.
    pub zoom: f32,
    /// From the middle of the view to the middle of the table, in points.
    pub pan: Vec2,
    /// Clockwise.
    pub quarter_turns: u8,
    /// The width on the right that the table keeps clear of before any zooming, as far as it can without shrinking.
    pub column: f32,
}

impl Default for PanZoom {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO, quarter_turns: 0, column: 0.0 }
    }
}

impl PanZoom {
    /// Any nearer, and a 1080p picture is only a few blurred pixels.
    pub const MOST_ZOOM: f32 = 16.0;

    /// This view of `rect`, zoomed in until `points` fill this `share` of its width or height. With none it shows the
    /// whole table.
    pub fn close_up(self, surface: &Surface, rect: Rect, points: &[Point], share: Vec2) -> Self {
        let whole = Self { zoom: 1.0, pan: Vec2::ZERO, ..self };
        let wide = Mapping::new(surface.clone(), whole, rect);
        let spots: Vec<Pos2> = points.iter().filter_map(|&point| wide.to_screen(point)).collect();
        if spots.is_empty() {
            return whole;
        }
        let subject = Rect::from_points(&spots);
        let zoom = (rect.size() * share / subject.size()).min_elem().clamp(1.0, CLOSE_UP_ZOOM);
        let slack = rect.size() * (zoom - 1.0) / 2.0;
        Self { zoom, pan: ((wide.origin - subject.center()) * zoom).clamp(-slack, slack), ..self }
    }

    /// Where the middle of the surface's subject lies, and its scale, before any zooming or panning.
    pub fn rest(self, surface: &Surface, rect: Rect) -> (Pos2, f32) {
        let size = turned(surface.subject().size(), self.quarter_turns).abs().max(Vec2::splat(1e-3));
        let scale = (rect.size() / size).min_elem().max(1e-6);
        let half = size.x * scale / 2.0;
        let x = rect.center().x.min(rect.right() - self.column - half).max(rect.left() + half);
        (pos2(x, rect.center().y), scale)
    }
}

/// Where things appear in one frame. Whatever was laid out with an equal mapping can be used again.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    surface: Surface,
    /// The surface's point that appears at `origin`.
    middle: Pos2,
    origin: Pos2,
    scale: f32,
    quarter_turns: u8,
    rect: Rect,
}

impl Mapping {
    /// `surface` in the part `rect` of a screen.
    pub fn new(surface: Surface, pan_zoom: PanZoom, rect: Rect) -> Self {
        let ((rest, scale), middle) = (pan_zoom.rest(&surface, rect), surface.subject().center());
        let (origin, scale) = (rest + pan_zoom.pan, scale * pan_zoom.zoom);
        Self { surface, middle, origin, scale, quarter_turns: pan_zoom.quarter_turns, rect }
    }

    /// Whether `other` shows everything within a fraction of a point of where this does, as when a camera trembles.
    pub fn is_like(&self, other: &Self) -> bool {
        let agrees = |position: Pos2| {
            let there = self.to_table(position, Inches::ZERO).and_then(|point| other.to_screen(point));
            there.is_some_and(|there| there.distance(position) < TREMBLE)
        };
        let inner = self.rect.scale_from_center(0.5);
        let probes = [inner.left_top(), inner.right_top(), inner.left_bottom(), inner.right_bottom()];
        self == other || (self.rect == other.rect && probes.into_iter().all(agrees))
    }

    /// Where the middle of the table or the picture appears.
    pub fn origin(&self) -> Pos2 {
        self.origin
    }

    /// The part of the screen that the view fills.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Where `point` appears; none without a camera, or if it is behind it.
    pub fn to_screen(&self, point: Point) -> Option<Pos2> {
        self.surface.place(point).map(|at| self.surface_to_screen(at))
    }

    /// The table's edge, in steps short enough to bend with the lens; none if any of it is behind the camera.
    pub fn edge(&self, table: TableSize) -> Option<Vec<Pos2>> {
        let corners = table.corners();
        let side = |side: usize| {
            (0..12).map(move |step| corners[side].towards(corners[(side + 1) % 4], f64::from(step) / 12.0))
        };
        (0..4).flat_map(side).map(|point| self.to_screen(point)).collect()
    }

    /// The point at `height` that appears at `position`.
    pub fn to_table(&self, position: Pos2, height: Inches) -> Option<Point> {
        let at = self.screen_to_pixel(position);
        match &self.surface {
            Surface::Picture { camera, .. } => camera.as_ref()?.locate(at, height),
            Surface::Map(table) => Some(Point::new(at.x, table.depth.0 - at.y, height.0)),
        }
    }

    /// Where a pixel of the picture appears.
    pub fn pixel_to_screen(&self, pixel: Pixel) -> Pos2 {
        self.surface_to_screen(pos2(pixel.x as f32, pixel.y as f32))
    }

    /// The pixel of the picture that appears at `position`.
    pub fn screen_to_pixel(&self, position: Pos2) -> Pixel {
        let at = self.middle + turned(position - self.origin, 4 - self.quarter_turns) / self.scale;
        Pixel::new(at.x.into(), at.y.into())
    }

    /// How long an inch is on the screen near `point`.
    pub fn inch_at(&self, point: Point) -> Option<f32> {
        Some(self.to_screen(point)?.distance(self.to_screen(Point { x: point.x + Inches(1.0), ..point })?))
    }

    /// `overlay` as it appears, with text and lines at `scale`. `measure` gives the width of bold text of a size.
    pub fn draw(
        &self,
        overlay: &Overlay,
        scale: f32,
        measure: &dyn Fn(&str, f32) -> f32,
        layout: &mut LabelLayout,
    ) -> Drawing {
        let project = |point| self.to_screen(point).map(Spot::from);
        let bounds = overlay::Rect { min: self.rect.min.into(), max: self.rect.max.into() };
        overlay.project(&Viewport { project: &project, measure, bounds, scale }, layout)
    }

    fn surface_to_screen(&self, at: Pos2) -> Pos2 {
        self.origin + turned(at - self.middle, self.quarter_turns) * self.scale
    }
}

fn turned(step: Vec2, quarter_turns: u8) -> Vec2 {
    match quarter_turns % 4 {
        0 => step,
        1 => vec2(-step.y, step.x),
        2 => -step,
        _ => vec2(step.y, -step.x),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEW: Rect = Rect::from_min_max(pos2(0.0, 50.0), pos2(1000.0, 650.0));

    #[test]
    fn the_pointer_finds_the_point_drawn_under_it_however_the_view_is_turned() {
        let (table, size) = (TableSize::default(), PictureSize::new(1920, 1080));
        let camera = Camera::looking_at(Point::new(24.0, -10.0, 50.0), table.centre(), 1400.0, size);
        let surfaces =
            [Surface::Map(table), Surface::Picture { size, camera: Some(camera.into()), table: Some(table) }];
        for (surface, quarter_turns) in surfaces.iter().flat_map(|surface| (0..4).map(move |turns| (surface, turns))) {
            let mapping = Mapping::new(
                surface.clone(),
                PanZoom { zoom: 2.5, pan: vec2(40.0, -9.0), quarter_turns, column: 300.0 },
                VIEW,
            );
            let point = Point::new(31.0, 7.0, 6.0);
            let found = mapping.to_table(mapping.to_screen(point).unwrap(), point.z).unwrap();
            assert!(found.distance(point) < Inches(0.01), "{quarter_turns} turns: {found:?}");
        }
    }

    #[test]
    fn a_turned_map_still_fits_and_has_its_near_edge_on_the_left() {
        let table = TableSize::default();
        let mapping = Mapping::new(Surface::Map(table), PanZoom { quarter_turns: 1, ..PanZoom::default() }, VIEW);
        let corners = table.corners().map(|corner| mapping.to_screen(corner).unwrap());
        assert!(corners.iter().all(|&corner| VIEW.contains(corner)));
        assert!(corners[0].x < corners[3].x && corners[0].y < corners[1].y);
    }
}
