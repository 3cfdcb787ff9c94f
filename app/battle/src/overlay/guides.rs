//! Shapes that lie on the table: terrain, the rules' guides and the ruler.

use rules::{Game, Ground, Guide, Measure, Region, Role, Shape, Terrain};
use serde::Serialize;
use tabletop::{Degrees, Inches, Outline, Point, TableSize};

use super::label::{Attachment, Rank};
use super::{Colour, Ends, Layer, Overlay};

/// How a shape is drawn. Lines get a dark edging of their own accord.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pen {
    /// The line's colour.
    pub colour: Colour,
    /// The line's width at scale 1; zero for no line.
    pub width: f32,
    /// Whether the line is broken.
    pub dashed: bool,
    /// The inside of a closed shape.
    pub fill: Colour,
}

impl Pen {
    /// An unbroken line.
    pub fn solid(colour: Colour, width: f32) -> Self {
        Self { colour, width, dashed: false, fill: Colour::CLEAR }
    }

    /// A broken line.
    pub fn dashed(colour: Colour, width: f32) -> Self {
        Self { dashed: true, ..Self::solid(colour, width) }
    }

    /// The pen, filling closed shapes with so much of its own colour.
    pub fn filled(self, opacity: f32) -> Self {
        Self { fill: self.colour.faded(opacity), ..self }
    }

    /// The pen with its opacity multiplied by `opacity`.
    pub fn faded(self, opacity: f32) -> Self {
        Self { colour: self.colour.faded(opacity), fill: self.fill.faded(opacity), ..self }
    }
}

impl From<Role> for Pen {
    fn from(role: Role) -> Self {
        match role {
            Role::Move => Self::solid(Colour::MOVE, 2.0).filled(0.12),
            Role::Range => Self::solid(Colour::WHITE.faded(0.8), 1.5),
            Role::ShortRange => Self::dashed(Colour::WHITE, 1.4),
            Role::Blast => Self::solid(Colour::BLAST, 2.4).filled(0.14),
            Role::Zone => Self::dashed(Colour::GOOD, 1.6).filled(0.1),
            Role::Warning => Self::dashed(Colour::AMBER, 2.2).filled(0.12),
            Role::Link => Self::dashed(Colour::WHITE.faded(0.85), 1.4),
        }
    }
}

impl Overlay {
    /// Any shape with any pen.
    pub fn shape(&mut self, shape: &Shape, pen: Pen) -> &mut Self {
        let (points, ends) = match shape {
            Shape::Ring { centre, radius } => (circle(*centre, *radius), Ends::Closed),
            Shape::Sector { centre, radius, half_angle, .. } if half_angle.0 >= 180.0 => {
                (circle(*centre, *radius), Ends::Closed)
            }
            Shape::Sector { centre, radius, heading, half_angle } => {
                let rim = arc(*centre, *radius, *heading - *half_angle, *half_angle * 2.0);
                (std::iter::once(*centre).chain(rim).collect(), Ends::Closed)
            }
            Shape::Path(points) => (points.clone(), Ends::Open),
            Shape::Arrow { from, to } => (vec![*from, *to], Ends::Arrow),
            Shape::Area(outline) => (outline.0.clone(), Ends::Closed),
            Shape::Ground(region, height) => return self.region(region, *height, pen),
        };
        self.stroke(Layer::Guides, points, ends, pen)
    }

    /// The fill and the rims are drawn apart, so that the seams to its holes do not show.
    fn region(&mut self, region: &Region, height: Inches, pen: Pen) -> &mut Self {
        let raised = |outline: Outline| outline.0.into_iter().map(|corner| corner.at_height(height)).collect();
        for part in region.parts() {
            self.stroke(Layer::Guides, raised(part), Ends::Closed, Pen { width: 0.0, ..pen });
        }
        for rim in region.rims() {
            self.stroke(Layer::Guides, raised(rim), Ends::Closed, Pen { fill: Colour::CLEAR, ..pen });
        }
        self
    }

    /// The rules' guides, each in the look of its role and with its label. Those that share a label have it once.
    pub fn guides(&mut self, guides: &[Guide]) -> &mut Self {
        for (index, guide) in guides.iter().enumerate() {
            let pen = Pen::from(guide.role);
            self.shape(&guide.shape, pen);
            if let (Role::Blast, &Shape::Ring { centre, radius }) = (guide.role, &guide.shape) {
                self.keep_clear.push(Attachment { at: centre, radius: radius.min(Inches(1.0)) });
            }
            let is_first = guides[..index].iter().all(|earlier| earlier.label != guide.label);
            if let Some(at) = label_point(&guide.shape).filter(|_| is_first) {
                self.say(at, Rank::Guide, &guide.label, pen.colour.towards(Colour::WHITE, 0.3));
            }
        }
        self
    }

    /// A measured line with `text` at its middle: the ruler, or a shot being weighed up.
    pub fn ruler(&mut self, from: Point, to: Point, text: &str, colour: Colour) -> &mut Self {
        self.keep_line_clear(from, to);
        self.stroke(Layer::Action, vec![from, to], Ends::Bars, Pen::solid(colour, 2.4));
        self.say(from.towards(to, 0.5), Rank::Measure, text, colour)
    }

    /// An arrow along `path`, with `text` at its middle.
    pub fn trail(&mut self, path: &[Point], text: &str, colour: Colour) -> &mut Self {
        self.stroke(Layer::Action, path.to_vec(), Ends::Arrow, Pen::solid(colour, 2.6));
        match middle(path) {
            Some(at) => self.say(at, Rank::Target, text, colour.towards(Colour::WHITE, 0.5)),
            None => self,
        }
    }

    /// The edge of the playing area.
    pub fn table_edge(&mut self, table: TableSize) -> &mut Self {
        self.stroke(Layer::Ground, table.corners().to_vec(), Ends::Closed, Pen::solid(Colour::WHITE.faded(0.45), 1.2))
    }

    /// A plain table with lines that suit the battle's unit, for a map.
    pub fn map(&mut self, table: TableSize, measure: Measure) -> &mut Self {
        let cloth = Pen { fill: Colour::MAP, ..Pen::solid(Colour::rgb(0x66788a), 1.5) };
        self.stroke(Layer::Ground, table.corners().to_vec(), Ends::Closed, cloth);
        let (width, depth) = (table.width.0, table.depth.0);
        let marks =
            |length: f64| (1..204).map(|count| f64::from(count) * measure.grid().0).take_while(move |&at| at < length);
        let across = marks(depth).map(|y| vec![Point::new(0.0, y, 0.0), Point::new(width, y, 0.0)]);
        for line in marks(width).map(|x| vec![Point::new(x, 0.0, 0.0), Point::new(x, depth, 0.0)]).chain(across) {
            self.stroke(Layer::Ground, line, Ends::Open, Pen::solid(Colour::WHITE.faded(0.09), 1.0));
        }
        self
    }

    /// All the terrain, as see-through prisms.
    pub fn terrain(&mut self, game: &Game) -> &mut Self {
        for terrain in game.terrain().values() {
            self.feature(terrain);
        }
        self
    }

    /// The terrain's names.
    pub fn terrain_names(&mut self, game: &Game) -> &mut Self {
        for terrain in game.terrain().values() {
            self.say(
                terrain.outline.centre().at_height(terrain.height),
                Rank::Guide,
                &terrain.name,
                ground_pen(terrain.ground).colour,
            );
        }
        self
    }

    /// One terrain feature, such as one that is being drawn.
    pub fn feature(&mut self, terrain: &Terrain) -> &mut Self {
        let pen = ground_pen(terrain.ground);
        let top: Vec<Point> = terrain.outline.0.iter().map(|corner| corner.at_height(terrain.height)).collect();
        if terrain.height > Inches(0.3) {
            let faint = Pen::solid(pen.colour.faded(0.45), 1.0);
            self.stroke(Layer::Ground, terrain.outline.0.clone(), Ends::Closed, faint);
            for (&foot, &head) in terrain.outline.0.iter().zip(&top).step_by(top.len().div_ceil(12).max(1)) {
                self.stroke(Layer::Ground, vec![foot, head], Ends::Open, faint);
            }
        }
        self.stroke(Layer::Ground, top, Ends::Closed, pen)
    }

    pub(super) fn keep_line_clear(&mut self, from: Point, to: Point) {
        let count = (from.distance(to).0 * 2.0).clamp(1.0, 120.0) as u32;
        let spot =
            |step: u32| Attachment { at: from.towards(to, f64::from(step) / f64::from(count)), radius: Inches(0.08) };
        self.keep_clear.extend((0..=count).map(spot));
    }
}

fn ground_pen(ground: Ground) -> Pen {
    match ground {
        Ground::Water => Pen::solid(Colour::rgb(0x6cc4ff), 1.2).filled(0.2),
        Ground::Hill => Pen::solid(Colour::rgb(0xd9bb86), 1.4).filled(0.14),
        Ground::Cover => Pen::dashed(Colour::rgb(0x9be08a), 1.4).filled(0.16),
        Ground::Rubble => Pen::dashed(Colour::rgb(0xb0764a), 1.0).filled(0.1),
        Ground::Wall => Pen::solid(Colour::rgb(0xe3e8f0), 1.4).filled(0.3),
        Ground::Building => Pen::solid(Colour::rgb(0xe3e8f0), 1.4).filled(0.1),
    }
}

fn arc(centre: Point, radius: Inches, from: Degrees, sweep: Degrees) -> impl Iterator<Item = Point> {
    let steps = ((28.0 + 8.0 * radius.0).min(120.0) * sweep.0 / 360.0).ceil().max(2.0);
    (0..=steps as u32).map(move |step| centre.stepped(from + sweep * (f64::from(step) / steps), radius))
}

pub(super) fn circle(centre: Point, radius: Inches) -> Vec<Point> {
    arc(centre, radius, Degrees(0.0), Degrees(360.0)).skip(1).collect()
}

/// The middle of a path's longest leg.
fn middle(path: &[Point]) -> Option<Point> {
    let length = |leg: &&[Point]| leg[0].distance(leg[1]).0;
    path.windows(2).max_by(|a, b| length(a).total_cmp(&length(b))).map(|leg| leg[0].towards(leg[1], 0.5))
}

fn label_point(shape: &Shape) -> Option<Point> {
    match shape {
        // Towards the middle of a usual table, where a large ring is most likely to be in sight.
        Shape::Ring { centre, radius } => {
            Some(centre.stepped(centre.heading_to(TableSize::default().centre()), *radius))
        }
        Shape::Sector { centre, radius, heading, .. } => Some(centre.stepped(*heading, *radius)),
        Shape::Ground(region, height) => {
            let remoteness = |corner: &Point| corner.distance(TableSize::default().centre()).0;
            let corners = region.rims().flat_map(|rim| rim.0);
            Some(corners.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))?.at_height(*height))
        }
        Shape::Path(points) => middle(points),
        Shape::Arrow { from, to } => Some(from.towards(*to, 0.5)),
        // Towards a corner, since the middle of a strip is where its pieces stand.
        Shape::Area(outline) => Some(outline.centre().towards(*outline.0.first()?, 0.7)),
    }
}
