//! Where the tags are in a stored picture: those that can be read in it, and those that the log has there.

use std::time::Duration;

use calibration::{Camera, Pixel, Table, Tag, tag_corners};
use rules::Kind;
use tabletop::{Inches, Point};

use super::{Backdrop, State, Story};
use crate::mask::{MaskedFrame, tag_poses};
use crate::paint::Planes;
use crate::retouch::{Figure, Retouching, TagSpot};

/// Footage is searched for tags this often, since a search takes longer than a frame lasts.
const SEARCH_EVERY: Duration = Duration::from_secs(4);
/// How much more than its paper is painted out: of a tag, whose base has an edge and a shadow; of an anchor; and more
/// again of either if it is known only from the log.
const TAG_MARGIN: f64 = 0.2;
const ANCHOR_MARGIN: f64 = 0.07;
const LOGGED_MARGIN: f64 = 0.1;
/// Half the width of a minifig's body, and the height of its head's middle.
const FIGURE: (Inches, Inches) = (Inches(0.3), Inches(1.35));

/// Keeps a retouching for as long as it fits.
#[derive(Default)]
pub(super) struct TagSpots {
    /// The last search, and the picture that it was of.
    read: Option<(Backdrop, Vec<Tag>)>,
    /// How many steps had happened, and where the camera was.
    made_for: Option<(usize, Option<Camera>)>,
    retouching: Retouching,
}

impl TagSpots {
    pub(super) fn retouching(
        &mut self,
        story: &Story,
        backdrop: Backdrop,
        (shown, planes): (&MaskedFrame, &Planes),
        camera: Option<&Camera>,
    ) -> &Retouching {
        let time = story.recordings.time(backdrop).unwrap_or_default();
        let table = story.recordings.rig(time).map(|rig| &rig.table);
        let is_fresh = |searched: Backdrop| match (searched, backdrop) {
            (Backdrop::Footage(same, then), Backdrop::Footage(take, now)) => {
                same == take && then.abs_diff(now) < SEARCH_EVERY
            }
            _ => searched == backdrop,
        };
        if self.read.as_ref().is_none_or(|&(searched, _)| !is_fresh(searched)) {
            let family = table.map(Table::family).unwrap_or_default();
            (self.read, self.made_for) = (Some((backdrop, vision::detect(&shown.to_frame(), family))), None);
        }
        let (count, camera) = (story.count_before(time), camera.and_then(|camera| camera.fitted_to(shown.size())));
        if self.made_for.as_ref().is_none_or(|old| (old.0, &old.1) != (count, &camera)) {
            let (state, mut read) =
                (story.state(count), self.read.as_ref().map_or(Vec::new(), |(_, tags)| tags.clone()));
            let (mut spots, mut figures) = (Vec::new(), Vec::new());
            if let (Some(camera), Some(table)) = (&camera, table) {
                spots = logged(&state, (table, camera), planes, &mut read);
                figures = self::figures(&state, camera);
            }
            spots.extend(read.iter().map(|tag| spot(tag.corners, TAG_MARGIN, Vec::new())));
            (self.retouching, self.made_for) = (Retouching::new(planes, &spots, &figures), Some((count, camera)));
        }
        &self.retouching
    }
}

fn spot(black_square: [Pixel; 4], margin: f64, hull: Vec<Pixel>) -> TagSpot {
    let middle = Tag { id: tabletop::TagId(0), corners: black_square }.centre();
    let grown = |at: f64, middle: f64| middle + (at - middle) * Table::TAG_PAPER * (1.0 + margin);
    TagSpot { corners: black_square.map(|at| Pixel::new(grown(at.x, middle.x), grown(at.y, middle.y))), margin, hull }
}

/// The anchors and the pieces' tags. Any that was `read` about there is taken from that list, and is more exact.
fn logged(state: &State, (table, camera): (&Table, &Camera), planes: &Planes, read: &mut Vec<Tag>) -> Vec<TagSpot> {
    let project = |points: &[Point]| points.iter().map(|&at| camera.project(at)).collect::<Option<Vec<_>>>();
    let anchors = table.anchors().iter().map(|anchor| (anchor.id, anchor.corners(), Vec::new()));
    let on_pieces = tag_poses(&state.game, &state.tags).filter_map(|(piece, id, pose)| {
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

fn figures(state: &State, camera: &Camera) -> Vec<Figure> {
    let standing = state.game.pieces().filter(|it| it.kind == Kind::Figure && it.is_alive() && it.aboard.is_none());
    let figure = |feet: Point| {
        let ends =
            [camera.project(feet.at_height(feet.z + FIGURE.0))?, camera.project(feet.at_height(feet.z + FIGURE.1))?];
        Some(Figure { ends, radius: camera.pixels_per_inch(feet)? * FIGURE.0.0 })
    };
    standing.filter_map(|piece| figure(piece.at()?)).collect()
}
