//! The overlay, painted by egui.

use std::sync::Arc;

use battle::overlay::{self, Colour, Drawing, LabelLayout, Overlay, Primitive, Spot};
use egui::epaint::{TessellationOptions, Tessellator};
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke};
use tabletop::Point;

use super::{Mapping, Shown};
use crate::theme;

/// The overlay's colour in egui's terms.
pub(crate) fn colour(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Paints a small drawing once, such as a die on a card.
pub(crate) fn paint_drawing(painter: &Painter, drawing: Drawing) {
    Baked::new(painter, drawing).paint(painter);
}

/// An overlay on a view. It is laid out again only when it or the view changes.
#[derive(Default)]
pub(crate) struct Painting {
    layout: LabelLayout,
    baked: Baked,
    /// What `baked` was made from, with the pixels to a point.
    source: Option<(Overlay, Mapping, f32)>,
}

impl Painting {
    /// Paints `overlay` over `shown`.
    pub(crate) fn paint(&mut self, shown: &Shown, overlay: &Overlay) {
        if self.source.as_ref().is_some_and(|(last, ..)| last == overlay) {
            self.repeat(shown);
        } else {
            self.replace(shown, overlay.clone());
        }
    }

    /// Paints an overlay that is known to be new.
    pub(crate) fn replace(&mut self, Shown { painter, mapping, scale, .. }: &Shown, overlay: Overlay) {
        let measure =
            |text: &str, size| painter.layout_no_wrap(text.to_owned(), font(size), Color32::PLACEHOLDER).size().x;
        self.baked = Baked::new(painter, mapping.draw(&overlay, *scale, &measure, &mut self.layout));
        self.source = Some((overlay, mapping.clone(), painter.pixels_per_point()));
        self.baked.paint(painter);
    }

    /// Keeps the labels off these `cards`. Returns whether they have changed.
    pub(crate) fn keep_off(&mut self, cards: &[Rect]) -> bool {
        let covered: Vec<_> =
            cards.iter().map(|card| overlay::Rect { min: card.min.into(), max: card.max.into() }).collect();
        std::mem::replace(&mut self.layout.covered, covered) != self.layout.covered
    }

    /// Where the piece stands whose label is painted at `position`.
    pub(crate) fn owner_at(&self, position: Pos2) -> Option<Point> {
        self.layout.owner_at(position.into())
    }

    /// Paints the last overlay again.
    pub(crate) fn repeat(&mut self, shown: &Shown) {
        let density = shown.painter.pixels_per_point();
        match self.source.take_if(|(_, mapping, then)| *then != density || !mapping.is_like(&shown.mapping)) {
            Some((overlay, ..)) => self.replace(shown, overlay),
            None => self.baked.paint(&shown.painter),
        }
    }
}

/// A drawing as one mesh, and the text over it. Text stays text, since egui may rebuild its glyphs at any frame.
#[derive(Default)]
struct Baked {
    mesh: Arc<Mesh>,
    words: Vec<(Pos2, String, f32, Color32)>,
}

impl Baked {
    fn new(painter: &Painter, drawing: Drawing) -> Self {
        let options = TessellationOptions { prerasterized_discs: false, ..TessellationOptions::default() };
        let mut tessellator = Tessellator::new(painter.pixels_per_point(), options, [1, 1], Vec::new());
        let (mut mesh, mut words) = (Mesh::default(), Vec::new());
        for mark in drawing.primitives {
            match mark {
                Primitive::Fill { points, colour: fill } => add_fill(&mut mesh, &points, colour(fill)),
                Primitive::Line { points, closed, width, colour: ink } => {
                    let (points, stroke) =
                        (points.into_iter().map(Pos2::from).collect(), Stroke::new(width, colour(ink)));
                    let line = if closed { Shape::closed_line(points, stroke) } else { Shape::line(points, stroke) };
                    tessellator.tessellate_shape(line, &mut mesh);
                }
                Primitive::Plate { rect, radius, colour: fill } => {
                    let rect = Rect::from_min_max(rect.min.into(), rect.max.into());
                    let plate = egui::epaint::RectShape::filled(rect, radius, colour(fill)).with_round_to_pixels(false);
                    tessellator.tessellate_rect(&plate, &mut mesh);
                }
                Primitive::Text { centre, text, size, colour: ink } => {
                    words.push((centre.into(), text, size, colour(ink)))
                }
            }
        }
        Self { mesh: Arc::new(mesh), words }
    }

    fn paint(&self, painter: &Painter) {
        painter.add(Shape::mesh(Arc::clone(&self.mesh)));
        for (centre, text, size, ink) in &self.words {
            let galley = painter.layout_no_wrap(text.clone(), font(*size), Color32::PLACEHOLDER);
            painter.galley(Align2::CENTER_CENTER.anchor_size(*centre, galley.size()).min, galley, *ink);
        }
    }
}

/// Sizes come in half points, so that swelling text does not fill the glyph atlas.
fn font(size: f32) -> FontId {
    theme::bold(((size * 2.0).round() / 2.0).max(1.0))
}

fn add_fill(mesh: &mut Mesh, points: &[Spot], fill: Color32) {
    let first = mesh.vertices.len() as u32;
    points.iter().for_each(|&spot| mesh.colored_vertex(spot.into(), fill));
    for [a, b, c] in overlay::triangles(points) {
        mesh.add_triangle(first + a, first + b, first + c);
    }
}
