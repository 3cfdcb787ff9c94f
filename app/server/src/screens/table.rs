//! The table on a page: where the camera's picture lies, and the overlay as SVG.

use battle::overlay::{LabelLayout, Overlay};
use calibration::Pixel;
use selection::{Mapping, PlayState, Surface};

use super::Context;
use crate::html;

/// The camera's picture, or a map if there is none or the map is wanted.
pub(super) fn surface(context: &Context<'_>, wants_map: bool) -> Surface {
    let table = context.battle.game().settings().table;
    match &context.scenery.camera {
        Some(camera) if !wants_map => {
            Surface::Picture { size: camera.size(), camera: Some(camera.clone()), table: Some(table) }
        }
        _ => Surface::Map(table),
    }
}

/// The CSS matrix for the picture, if the surface is one.
pub(super) fn picture(surface: &Surface, mapping: &Mapping) -> Option<[f32; 6]> {
    let Surface::Picture { size, .. } = surface else { return None };
    let corner = |x: u32, y: u32| mapping.pixel_to_screen(Pixel::new(f64::from(x) - 0.5, f64::from(y) - 0.5));
    let origin = corner(0, 0);
    let (across, down) = (corner(size.width, 0) - origin, corner(0, size.height) - origin);
    Some([across.x, across.y, down.x, down.y, origin.x, origin.y])
}

/// The overlay of `play`, with text and lines at `scale`.
pub(super) fn overlay(
    context: &Context<'_>,
    play: &PlayState,
    (surface, mapping): (&Surface, &Mapping),
    scale: f32,
    layout: &mut LabelLayout,
) -> String {
    let mut overlay = Overlay::new();
    if let Surface::Map(table) = surface {
        overlay.map(*table, rules::Measure::of(play.game().settings()));
    }
    overlay.add(selection::overlay::still(play));
    let drawing = mapping.draw(&overlay, scale, &|text, size| context.painter.measure(text, size), layout);
    html::svg(&drawing, mapping.rect().size().into()).into_string()
}
