//! Where the tags are in a picture: those that have been read in it, and those that the log has there.

use battle::Tags;
use calibration::{Camera, Homography, Pixel, Table, Tag, tag_corners};
use rules::{Game, Kind};
use tabletop::{Inches, Point};

use super::{Figure, Retouching, Scene, TagSpot};
use crate::mask::tag_poses;
use crate::paint::Planes;

/// How much more than its paper is painted out: of a tag, whose base has an edge and a shadow; of an anchor; and more
/// again of either if it is known only from the log.
const TAG_MARGIN: f64 = 0.2;
const ANCHOR_MARGIN: f64 = 0.07;
const LOGGED_MARGIN: f64 = 0.1;
/// Half the width of a minifig's body, and the height of its head's middle.
const FIGURE: (Inches, Inches) = (Inches(0.3), Inches(1.35));

/// What is known of a picture that has been placed on the table.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub(crate) game: &'a Game,
    pub(crate) tags: &'a Tags,
    pub(crate) table: &'a Table,
    pub(crate) camera: &'a Camera,
}

impl Retouching {
    /// For the tags that were `read` in `planes`, and those that are `known` to be there. Any of this one's patches
    /// that still fit are kept, which saves searching for them.
    pub(crate) fn renewed(&self, planes: &Planes, mut read: Vec<Tag>, known: Option<Known<'_>>) -> Self {
        let mut spots = known.map(|known| logged(known, planes, &mut read)).unwrap_or_default();
        spots.extend(read.iter().map(|tag| spot(tag.corners, TAG_MARGIN, Vec::new())));
        Self::new(planes, &spots, &known.map(scene).unwrap_or_default(), self)
    }
}

fn spot(black_square: [Pixel; 4], margin: f64, hull: Vec<Pixel>) -> TagSpot {
    let middle = Tag { id: tabletop::TagId(0), corners: black_square }.centre();
    let grown = |at: f64, middle: f64| middle + (at - middle) * Table::TAG_PAPER * (1.0 + margin);
    TagSpot { corners: black_square.map(|at| Pixel::new(grown(at.x, middle.x), grown(at.y, middle.y))), margin, hull }
}

/// The anchors and the pieces' tags. Any that was `read` about there is taken from that list, and is more exact.
fn logged(Known { game, tags, table, camera }: Known<'_>, planes: &Planes, read: &mut Vec<Tag>) -> Vec<TagSpot> {
    let project = |points: &[Point]| points.iter().map(|&at| camera.project(at)).collect::<Option<Vec<_>>>();
    let anchors = table.anchors().iter().map(|anchor| (anchor.id, anchor.corners(), Vec::new()));
    let on_pieces = tag_poses(game, tags).filter_map(|(piece, id, pose)| {
        let roof = piece.footprint.zip(piece.placement).filter(|_| piece.kind != Kind::Figure);
        let roof = roof.map_or(Vec::new(), |(hull, place)| hull.outline(place.pose).0);
        Some((id, tag_corners(pose, table.tag_size(id)?), roof.iter().map(|at| at.at_height(pose.at.z)).collect()))
    });
    let place = |(id, corners, hull): (_, [Point; 4], Vec<Point>)| {
        let (logged, hull) = (Tag { id, corners: project(&corners)?.try_into().ok()? }, project(&hull)?);
        let margin = if table.anchor(id).is_some() { ANCHOR_MARGIN } else { TAG_MARGIN };
        let side = logged.corners[0].distance(logged.corners[1]);
        let is_read = read.iter().any(|tag| tag.id == id);
        let spot = match read.iter().position(|tag| tag.id == id && tag.centre().distance(logged.centre()) < side) {
            Some(index) => spot(read.swap_remove(index).corners, margin, hull),
            None => spot(logged.corners, margin + LOGGED_MARGIN, hull),
        };
        // A table lists anchors that were never laid, and figures may stand there.
        match table.anchor(id) {
            Some(_) => (is_read || spot.looks_printed(planes)).then(|| spot.with_its_sheet(planes)),
            None => Some(spot),
        }
    };
    anchors.chain(on_pieces).filter_map(place).collect()
}

fn scene(known: Known<'_>) -> Scene {
    let [a, b, c, d] = known.game.settings().table.corners().map(|at| known.camera.project(at).map(|at| [at.x, at.y]));
    let table = || Homography::from_unit_square([a?, b?, c?, d?])?.inverse();
    Scene { figures: figures(known), table: table() }
}

fn figures(Known { game, camera, .. }: Known<'_>) -> Vec<Figure> {
    let standing = game.pieces().filter(|it| it.kind == Kind::Figure && it.is_alive() && it.aboard.is_none());
    let figure = |feet: Point| {
        let ends =
            [camera.project(feet.at_height(feet.z + FIGURE.0))?, camera.project(feet.at_height(feet.z + FIGURE.1))?];
        Some(Figure { ends, radius: camera.pixels_per_inch(feet)? * FIGURE.0.0 })
    };
    standing.filter_map(|piece| figure(piece.at()?)).collect()
}
