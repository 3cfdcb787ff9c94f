//! Finding what is near a point or a line without looking at everything.

use std::sync::{Arc, OnceLock};

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};
use tabletop::{Inches, Point};

/// In inches. The tree's sums must stay finite, whatever a log or a player says.
const FARTHEST: f64 = 1e9;

type Entry = GeomWithData<Rectangle<[f64; 2]>, usize>;

/// Something that covers ground.
pub(crate) trait Bounded {
    /// Points whose box holds all of it.
    fn corners(&self) -> impl Iterator<Item = Point>;
}

/// Things in an R-tree. They are found in the order that they were given, so that no result depends on the tree.
#[derive(Debug)]
pub(crate) struct Index<T> {
    things: Vec<T>,
    tree: RTree<Entry>,
}

impl<T: Bounded> Index<T> {
    pub(crate) fn new(things: Vec<T>) -> Self {
        let bounded = |length: Inches| if length.0.is_nan() { FARTHEST } else { length.0.clamp(-FARTHEST, FARTHEST) };
        let entry = |(place, thing): (usize, &T)| {
            let corners: Vec<[f64; 2]> = thing.corners().map(|corner| [bounded(corner.x), bounded(corner.y)]).collect();
            (!corners.is_empty()).then(|| Entry::new(AABB::from_points(&corners).into(), place))
        };
        Self { tree: RTree::bulk_load(things.iter().enumerate().filter_map(entry).collect()), things }
    }

    /// Everything that comes within `margin` of the line as seen from above, and a few others.
    pub(crate) fn along(&self, from: Point, to: Point, margin: Inches) -> impl Iterator<Item = &T> + use<'_, T> {
        let corridor = Corridor::new(from, to, margin);
        let mut places: Vec<usize> = self.tree.locate_with_selection_function(corridor).map(|it| it.data).collect();
        places.sort_unstable();
        places.into_iter().map(|place| &self.things[place])
    }

    /// The same about a point.
    pub(crate) fn near(&self, centre: Point, radius: Inches) -> impl Iterator<Item = &T> + use<'_, T> {
        self.along(centre, centre, radius)
    }
}

/// A line with a margin all round.
struct Corridor {
    middle: [f64; 2],
    /// From its middle to an end.
    half: [f64; 2],
    margin: f64,
}

impl Corridor {
    fn new(from: Point, to: Point, margin: Inches) -> Self {
        let middle = from.towards(to, 0.5);
        let half = [(to.x - middle.x).0, (to.y - middle.y).0];
        // A hair more, so that rounding cannot lose what the line only touches.
        Self { middle: [middle.x.0, middle.y.0], half, margin: margin.0 + 1e-6 }
    }
}

impl SelectionFunction<Entry> for Corridor {
    /// Whether neither of the table's axes, nor the line's normal, separates the two.
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        let ([left, near], [right, far]) = (envelope.lower(), envelope.upper());
        let (x, y) = ((left + right) / 2.0 - self.middle[0], (near + far) / 2.0 - self.middle[1]);
        let (wide, deep) = ((right - left) / 2.0 + self.margin, (far - near) / 2.0 + self.margin);
        let [along_x, along_y] = self.half;
        x.abs() <= wide + along_x.abs()
            && y.abs() <= deep + along_y.abs()
            && (x * along_y - y * along_x).abs() <= wide * along_y.abs() + deep * along_x.abs()
    }

    fn should_unpack_leaf(&self, entry: &Entry) -> bool {
        self.should_unpack_parent(&entry.envelope())
    }
}

/// An index that is worked out when it is first needed, and shared by a game's copies. It is no part of their equality.
#[derive(Debug)]
pub(crate) struct LazyIndex<T>(Arc<OnceLock<Index<T>>>);

impl<T: Bounded> LazyIndex<T> {
    pub(crate) fn get(&self, things: impl FnOnce() -> Vec<T>) -> &Index<T> {
        self.0.get_or_init(|| Index::new(things()))
    }
}

impl<T> Default for LazyIndex<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for LazyIndex<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> PartialEq for LazyIndex<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
