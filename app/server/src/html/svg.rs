//! A [`Drawing`] as SVG.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use battle::overlay::{Colour, Drawing, Livery, Primitive, Spot};
use maud::{Markup, html};
use rules::{Game, SideId};

/// Lengths are whole numbers of these parts of a CSS pixel, which keeps a view small.
const UNITS: f32 = 10.0;
/// The side of an icon, before the style sheet scales it.
const ICON: f32 = 40.0;

/// `drawing`, which is laid out for a view of this `size`.
pub(crate) fn svg(drawing: &Drawing, size: Spot) -> Markup {
    let same_outline = |one: &Primitive, next: &Primitive| outline(one).is_some() && outline(one) == outline(next);
    html! {
        svg viewBox={ "0 0 " (units(size[0])) " " (units(size[1])) } aria-hidden="true" {
            @for run in drawing.primitives.chunk_by(same_outline) { (primitives(run)) }
        }
    }
}

/// A side's shape in its colour.
pub(super) fn emblem(game: &Game, side: Option<SideId>) -> Markup {
    icon("emblem", |drawing, middle| drawing.emblem(Livery::of(game, side), middle, ICON * 0.33, 1.0))
}

pub(super) fn die(sides: i32, face: u16) -> Markup {
    icon("face", |drawing, middle| drawing.die(middle, ICON * 0.9, sides, face, 1.0))
}

fn icon(class: &str, draw: impl FnOnce(&mut Drawing, Spot)) -> Markup {
    let mut drawing = Drawing::default();
    draw(&mut drawing, [ICON / 2.0; 2]);
    html! { span class=(class) { (svg(&drawing, [ICON; 2])) } }
}

/// One primitive, or several on one outline, such as a ring's fill, edging and line. That is written once.
fn primitives(run: &[Primitive]) -> Markup {
    match run {
        [Primitive::Plate { rect, radius, colour }] => html! {
            rect x=(units(rect.min[0])) y=(units(rect.min[1])) width=(units(rect.size()[0]))
                height=(units(rect.size()[1])) rx=(units(*radius)) fill=(hex(*colour)) {}
        },
        [Primitive::Text { centre, text, size, colour }] => html! {
            text x=(units(centre[0])) y=(units(centre[1])) font-size=(units(*size)) fill=(hex(*colour)) { (text) }
        },
        [only] => {
            let (fill, stroke, width) = paint(only);
            html! { path d=(path(only)) fill=[fill] stroke=[stroke] stroke-width=[width] {} }
        }
        _ => {
            let path = run.first().map(path).unwrap_or_default();
            // Ids are shared by all of a page's drawings, so each stands for its path.
            let mut hasher = DefaultHasher::new();
            path.hash(&mut hasher);
            let id = format!("p{:x}", hasher.finish() as u32);
            html! {
                defs { path id=(id) d=(path) {} }
                @for (fill, stroke, width) in run.iter().map(paint) {
                    use href={ "#" (id) } fill=[fill] stroke=[stroke] stroke-width=[width] {}
                }
            }
        }
    }
}

/// A line's or a fill's points, and whether they close.
fn outline(primitive: &Primitive) -> Option<(&[Spot], bool)> {
    match primitive {
        Primitive::Fill { points, .. } => Some((points, true)),
        Primitive::Line { points, closed, .. } => Some((points, *closed)),
        Primitive::Plate { .. } | Primitive::Text { .. } => None,
    }
}

fn paint(primitive: &Primitive) -> (Option<String>, Option<String>, Option<i32>) {
    match *primitive {
        Primitive::Line { width, colour, .. } => (None, Some(hex(colour)), Some(units(width))),
        Primitive::Fill { colour, .. } | Primitive::Plate { colour, .. } | Primitive::Text { colour, .. } => {
            (Some(hex(colour)), None, None)
        }
    }
}

/// Each point is given from the one before it.
fn path(primitive: &Primitive) -> String {
    let (points, is_closed) = outline(primitive).unwrap_or_default();
    let (mut path, mut last) = (String::from("m"), [0, 0]);
    for point in points.iter().map(|point| point.map(units)) {
        // Writing to a string cannot fail.
        let _ = write!(path, " {} {}", point[0] - last[0], point[1] - last[1]);
        last = point;
    }
    if is_closed { path + "z" } else { path }
}

fn units(length: f32) -> i32 {
    (length * UNITS).round() as i32
}

fn hex(colour: Colour) -> String {
    format!("{colour}{:02x}", colour.0[3])
}
