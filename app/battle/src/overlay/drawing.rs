//! An overlay on a screen: all that a painter has to know.

use serde::Serialize;

use super::Colour;

/// A place on the screen: x right, y down.
pub type Spot = [f32; 2];

/// An upright rectangle on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rect {
    /// The top-left corner.
    pub min: Spot,
    /// The bottom-right corner.
    pub max: Spot,
}

impl Rect {
    /// The rectangle of `size` with its top-left corner at `min`.
    pub fn sized(min: Spot, size: Spot) -> Self {
        Self { min, max: [min[0] + size[0], min[1] + size[1]] }
    }

    /// The rectangle of `size` about `centre`.
    pub fn about(centre: Spot, size: Spot) -> Self {
        Self::sized([centre[0] - size[0] / 2.0, centre[1] - size[1] / 2.0], size)
    }

    /// The smallest rectangle that holds `spots`.
    pub fn around(spots: impl IntoIterator<Item = Spot>) -> Option<Self> {
        spots.into_iter().map(|spot| Self { min: spot, max: spot }).reduce(Self::union)
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: [self.min[0].min(other.min[0]), self.min[1].min(other.min[1])],
            max: [self.max[0].max(other.max[0]), self.max[1].max(other.max[1])],
        }
    }

    /// Its middle.
    pub fn centre(self) -> Spot {
        [self.min[0].midpoint(self.max[0]), self.min[1].midpoint(self.max[1])]
    }

    /// Its width and height.
    pub fn size(self) -> Spot {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    /// The rectangle with `margin` added all round.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    /// Whether the two share any area.
    pub fn overlaps(self, other: Self) -> bool {
        self.min[0] < other.max[0]
            && other.min[0] < self.max[0]
            && self.min[1] < other.max[1]
            && other.min[1] < self.max[1]
    }

    /// Whether `spot` is in it, or on its edge.
    pub fn contains(self, spot: Spot) -> bool {
        self.nearest(spot) == spot
    }

    /// Its spot nearest to `spot`.
    pub fn nearest(self, spot: Spot) -> Spot {
        [spot[0].max(self.min[0]).min(self.max[0]), spot[1].max(self.min[1]).min(self.max[1])]
    }

    /// The rectangle slid by as little as puts it inside `bounds`.
    pub fn slid_into(self, bounds: Self) -> Self {
        let size = self.size();
        Self::sized([0, 1].map(|axis| self.min[axis].min(bounds.max[axis] - size[axis]).max(bounds.min[axis])), size)
    }
}

/// One thing to paint.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Primitive {
    /// A filled polygon, which need not be convex; see [`triangles`].
    Fill { points: Vec<Spot>, colour: Colour },
    /// A solid line through `points`. Dashes arrive as lines of their own.
    Line { points: Vec<Spot>, closed: bool, width: f32, colour: Colour },
    /// A filled rectangle whose corners have this `radius`. Dots are plates too.
    Plate { rect: Rect, radius: f32, colour: Colour },
    /// One line of bold text with its middle at `centre`. `size` is the font's em.
    Text { centre: Spot, text: String, size: f32, colour: Colour },
}

/// Primitives in the order that they are painted.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Drawing {
    /// The primitives, from the bottom up.
    pub primitives: Vec<Primitive>,
}

impl Drawing {
    /// Adds a filled polygon.
    pub fn fill(&mut self, points: Vec<Spot>, colour: Colour) {
        if points.len() > 2 && colour.opacity() > 0.0 {
            self.primitives.push(Primitive::Fill { points, colour });
        }
    }

    /// Adds a line.
    pub fn line(&mut self, points: Vec<Spot>, closed: bool, width: f32, colour: Colour) {
        if points.len() > 1 && width > 0.0 && colour.opacity() > 0.0 {
            self.primitives.push(Primitive::Line { points, closed, width, colour });
        }
    }

    /// Adds a rounded rectangle.
    pub fn plate(&mut self, rect: Rect, radius: f32, colour: Colour) {
        self.primitives.push(Primitive::Plate { rect, radius, colour });
    }

    /// Adds a disc.
    pub fn dot(&mut self, centre: Spot, radius: f32, colour: Colour) {
        self.plate(Rect::about(centre, [2.0 * radius; 2]), radius, colour);
    }

    /// Adds a line of text about `centre`.
    pub fn text(&mut self, centre: Spot, text: impl Into<String>, size: f32, colour: Colour) {
        self.primitives.push(Primitive::Text { centre, text: text.into(), size, colour });
    }
}

/// Cuts a polygon into triangles, as indices into `points`, for painters that fill only convex shapes.
pub fn triangles(points: &[Spot]) -> Vec<[u32; 3]> {
    let mut corners = Vec::new();
    earcut::Earcut::new().earcut(points.iter().copied(), &[], &mut corners);
    corners.as_chunks().0.to_vec()
}
