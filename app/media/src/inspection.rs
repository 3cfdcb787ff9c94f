//! What the camera sees: a [`Drawing`] of each stage of an [`Inspection`], for the window and for PNG files.

mod files;

use battle::overlay::{Colour, Drawing, Rect, Spot};
use calibration::Pixel;
use tabletop::{Inches, Point};
use vision::{Highlight, Inspection, JudgedSquare, Placed, Refusal};

pub use self::files::files;

/// The side of the grid's squares, in inches, and the most of them along the table.
const GRID: f64 = 6.0;
const MOST_SQUARES: f64 = 40.0;
/// A line of the grid is drawn in so many steps, so that it bends with the lens.
const STEPS: u8 = 16;
/// The colour of the many squares that hold no code.
const NO_CODE: Colour = Colour([0x3f, 0xa9, 0xff, 0xb0]);
/// The size of labels, at a scale of 1.
const TEXT: f32 = 11.0;

/// A stage of vision that can be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
pub enum Stage {
    /// Judging the light and the blur.
    Light,
    /// Finding straight edges.
    Edges,
    /// Taking or refusing squares.
    #[default]
    Squares,
    /// Placing the camera and the pieces.
    Places,
}

impl Stage {
    /// Every stage.
    pub const ALL: [Self; 4] = [Self::Light, Self::Edges, Self::Squares, Self::Places];

    /// How to read its drawing.
    pub fn key(self) -> &'static str {
        match self {
            Self::Light => {
                "Red is brighter than paper. Each tag gives its blur in pixels, and the grey of its paper out of 255; amber is too blurred or burnt."
            }
            Self::Edges => "The straight edges from which squares are proposed. A tag needs about half of its outline.",
            Self::Squares => {
                "Green is read, and amber half read. Red is refused for the reason given, and blue holds no code."
            }
            Self::Places => {
                "The grid should lie flat on the table, in squares of 6 in. Each piece gives its height and its error in inches."
            }
        }
    }

    /// Whether it has anything to draw. All but the squares need a picture that has been placed on the table.
    pub fn is_in(self, inspection: &Inspection) -> bool {
        self == Self::Squares || inspection.placed.is_some()
    }
}

/// How a picture appears to a painter.
pub struct PictureView<'a> {
    /// Where a pixel of the picture appears.
    pub project: &'a dyn Fn(Pixel) -> Spot,
    /// The width of a line of text of a size.
    pub measure: &'a dyn Fn(&str, f32) -> f32,
    /// The size of text and lines.
    pub scale: f32,
}

/// The marks of one stage, to go over the inspection's picture.
pub fn draw(inspection: &Inspection, stage: Stage, view: &PictureView<'_>) -> Drawing {
    let mut marks = Marks { view, drawing: Drawing::default(), labels: Vec::new() };
    match (stage, &inspection.placed) {
        (Stage::Squares, _) => marks.squares(&inspection.squares),
        (Stage::Light, Some(placed)) => marks.light(placed),
        (Stage::Edges, Some(placed)) => placed.edges.iter().for_each(|edge| marks.line(edge, false, 1.0, Colour::MOVE)),
        (Stage::Places, Some(placed)) => marks.places(inspection, placed),
        (_, None) => {}
    }
    marks.drawing
}

struct Marks<'a> {
    view: &'a PictureView<'a>,
    drawing: Drawing,
    /// The room that labels have taken.
    labels: Vec<Rect>,
}

impl Marks<'_> {
    fn squares(&mut self, squares: &[JudgedSquare]) {
        let style = |square: &JudgedSquare| match square.verdict {
            Ok(_) => (1.8, Colour::GOOD),
            Err(_) if square.is_half_read() => (1.8, Colour::AMBER),
            Err(Refusal::NoCode | Refusal::LowOdds { .. }) => (0.8, NO_CODE),
            Err(_) => (1.2, Colour::BAD),
        };
        // The best come first, and are painted last.
        // A carpet has hundreds of blots with broken outlines, which are only listed.
        for square in squares.iter().rev().filter(|square| square.verdict != Err(Refusal::BrokenOutline)) {
            let (width, colour) = style(square);
            self.line(&square.corners, true, width, colour);
        }
        // Refusals have the first claim to room for a label.
        let (refused, taken): (Vec<&JudgedSquare>, Vec<_>) = squares.iter().partition(|square| square.verdict.is_err());
        for square in refused.into_iter().chain(taken) {
            let words = match square.verdict {
                Ok(id) => id.to_string(),
                Err(Refusal::BrokenOutline | Refusal::NoCode | Refusal::LowOdds { .. }) if !square.is_half_read() => {
                    continue;
                }
                Err(refusal) => refusal.to_string(),
            };
            let around = Rect::around(square.corners.map(self.view.project)).unwrap_or_default();
            self.label([around.centre()[0], around.max[1]], &words, style(square).1);
        }
    }

    fn light(&mut self, Placed { clarity, .. }: &Placed) {
        for Highlight { blocks, block_side, .. } in clarity.burnt_patches.iter().chain(&clarity.glints) {
            for block in blocks {
                let corner = |[x, y]: [f64; 2]| Pixel::new(block.x + x * block_side, block.y + y * block_side);
                let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(corner);
                self.drawing.fill(corners.map(self.view.project).to_vec(), Colour::BAD.faded(0.6));
            }
        }
        for tag in &clarity.tags {
            let colour = if tag.fault().is_some() { Colour::AMBER } else { Colour::GOOD };
            self.label((self.view.project)(tag.at), &format!("{:.1} px, {:.0}", tag.blur, tag.paper), colour);
        }
    }

    fn places(&mut self, inspection: &Inspection, Placed { camera, sightings, .. }: &Placed) {
        let (width, depth) = (inspection.table.size().width.0, inspection.table.size().depth.0);
        let lines = |length: f64| {
            (0..(length / GRID).ceil().min(MOST_SQUARES) as u8).map(|step| f64::from(step) * GRID).chain([length])
        };
        let across = lines(depth).map(|y| [Point::new(0.0, y, 0.0), Point::new(width, y, 0.0)]);
        for [from, to] in across.chain(lines(width).map(|x| [Point::new(x, 0.0, 0.0), Point::new(x, depth, 0.0)])) {
            let steps = (0..=STEPS).map(|step| from.towards(to, f64::from(step) / f64::from(STEPS)));
            self.line(&steps.filter_map(|at| camera.project(at)).collect::<Vec<_>>(), false, 1.0, Colour::MOVE);
        }
        for sighting in sightings {
            let at = sighting.pose.at;
            let (Some(tag), Some(below)) = (camera.project(at), camera.project(at.at_height(Inches::ZERO))) else {
                continue;
            };
            self.line(&[tag, below], false, 1.8, Colour::ACCENT);
            self.drawing.dot((self.view.project)(tag), 2.5 * self.view.scale, Colour::ACCENT);
            self.label((self.view.project)(below), &format!("{:.1} ± {:.2}", at.z.0, sighting.error.0), Colour::ACCENT);
        }
    }

    fn line(&mut self, pixels: &[Pixel], closed: bool, width: f32, colour: Colour) {
        let spots = pixels.iter().map(|&pixel| (self.view.project)(pixel)).collect();
        self.drawing.line(spots, closed, width * self.view.scale, colour);
    }

    /// A few words on a plate, hung just below `spot` unless another label is there. Zooming in makes room.
    fn label(&mut self, [x, y]: Spot, words: &str, colour: Colour) {
        let size = TEXT * self.view.scale;
        let centre = [x, y + 0.9 * size];
        let plate = Rect::about(centre, [(self.view.measure)(words, size) + 0.5 * size, 1.25 * size]);
        if self.labels.iter().any(|other| other.overlaps(plate)) {
            return;
        }
        self.labels.push(plate);
        self.drawing.plate(plate, 0.25 * size, Colour::INK.faded(0.8));
        self.drawing.text(centre, words, size, colour);
    }
}
