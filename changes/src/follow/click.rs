//! From a click on a figure to its feet.

use calibration::{Camera, Pixel};
use tabletop::{Degrees, Inches, Outline, Point, Pose};
use vision::Frame;

use super::body::{Body, Shape};
use super::contrast::Contrast;
use super::footing::Surfaces;
use super::track::NOTICEABLE;
use crate::change::Shaded;
use crate::plan::{Grid, Plan};
use crate::plane::{Cell, cell_of, cells_around};

/// The ground is learnt within this of the click.
const SURROUNDINGS: Inches = Inches(8.0);
/// The click may be this far outside the figure.
const SLACK: Inches = Inches(0.1);
/// The share of its prominence that a figure loses for each inch that its middle is from the click. It keeps a click off the
/// neighbours.
const SHIFT_COST: f32 = 0.2;
/// The ground under a figure is looked at this far from its feet, at these angles from the way to the camera. The
/// figure does not hide it there.
const BESIDE_FEET: Inches = Inches(0.5);
const TURNS: [f64; 3] = [0.0, 100.0, -100.0];

/// Where the minifig stands that shows at `pixel`, be that its head or its feet. If none shows there, it is the spot
/// that was clicked. `tops` are the outline and height of each thing that is known to be there to stand on.
pub fn feet_at(frame: &Frame, camera: &Camera, pixel: Pixel, tops: &[(Outline, Inches)]) -> Option<Point> {
    let clicked = camera.locate(pixel, Inches::ZERO)?;
    let Plan { view, colours } = Plan::draw(frame, camera, Grid::around(clicked, SURROUNDINGS));
    let (click, picture) = (cell_of(view.spot(clicked)), Shaded::new(colours));
    let on_click = Body::new(Pose { at: clicked, ..Pose::default() }, Shape::MINIFIG);
    let outline = on_click.silhouette(&view);
    let centred = on_click.shifted(click - outline.middle, &view);
    let wanted = cells_around(click, view.grid.steps(Shape::MINIFIG.height() * 2.0), 1);
    let [contrast] = Contrast::of([&picture], &view, &[centred.grown(Inches(0.3))], wanted);

    let rated = |cell: Cell| {
        let shift = click - cell;
        let prominence =
            outline.cells().map(|cell| contrast.at(cell + shift)).sum::<f32>() / outline.steps.len() as f32;
        let off_middle = view.grid.length((cell - outline.middle).cast::<f32>().norm()).0 as f32;
        (shift, prominence * (1.0 - SHIFT_COST * off_middle))
    };
    let best = on_click.grown(SLACK).silhouette(&view).cells().map(rated).max_by(|a, b| a.1.total_cmp(&b.1));
    let body = best
        .filter(|&(_, prominence)| prominence > NOTICEABLE)
        .map_or(on_click, |(shift, _)| on_click.shifted(shift, &view));

    let (feet, surfaces) = (body.pose.at, Surfaces { tops, levels: Vec::new() });
    let aside = |turn: f64| view.spot(feet.stepped(feet.heading_to(view.eye) + Degrees(turn), BESIDE_FEET));
    let by_studs = || {
        let mut heights: Vec<Inches> =
            TURNS.iter().filter_map(|&turn| surfaces.by_studs(aside(turn), &picture.colours, &view)).collect();
        heights.sort_by(|a, b| a.0.total_cmp(&b.0));
        (heights.len() * 2 > TURNS.len()).then(|| heights[heights.len() / 2])
    };
    let height = surfaces.drawn(view.spot(feet), &view).or_else(by_studs);
    Some(view.point(view.spot(feet), height.unwrap_or(Inches::ZERO)))
}
