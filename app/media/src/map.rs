//! Labelled maps: the table from above, with lengths along its edges.

use battle::Battle;
use battle::overlay::{Colour, Drawing, LabelLayout, Overlay, Pen, Rect, RingStyle};
use image::RgbImage;
use rules::{Game, Guide, Kind, Measure, Role, SideId};
use tabletop::{Inches, Point};

use crate::Error;
use crate::paint::{Framing, Painter, png};
use crate::projection::{Projection, scale};
use crate::story::{Recordings, Story, side_name};

/// A labelled map of the table as it stands, as a PNG.
pub fn map_png(battle: &Battle) -> Result<Vec<u8>, Error> {
    with_reaches(&Story::new(battle, Recordings::default())?, None)
}

/// For each side that is still in the battle, the same with its pieces' ranges and the moves that they have left.
pub fn players_maps(battle: &Battle) -> Result<Vec<(SideId, Vec<u8>)>, Error> {
    let story = Story::new(battle, Recordings::default())?;
    let sides = story.game.sides().filter(|(_, side)| !side.out);
    sides.map(|(side, _)| Ok((side, with_reaches(&story, Some(side))?))).collect()
}

/// The same, with how far each of `side`'s pieces can move and shoot.
pub(crate) fn with_reaches(story: &Story, side: Option<SideId>) -> Result<Vec<u8>, Error> {
    let game = &story.game;
    let own = game
        .pieces()
        .filter(|piece| side.is_some() && piece.side == side && piece.is_alive() && piece.aboard.is_none());
    let guides: Vec<Guide> = own.flat_map(|piece| story.referee.piece_info(game, piece.id).guides).collect();
    let is_on = game.winners().is_none() && game.turn().has_begun();
    let when = if is_on { format!("Turn {}", game.turn().round) } else { story.result() };
    let (mut reaches, mut heading) = (Overlay::new(), vec![story.title(), when]);
    for (role, pen, key) in [
        (Role::Range, Pen::dashed(Colour::WHITE.faded(0.45), 1.0), "ranges are dashed"),
        (Role::Move, Pen::solid(Colour::MOVE.faded(0.8), 1.1).filled(0.05), "moves are solid"),
    ] {
        let mut shapes = guides.iter().filter(|guide| guide.role == role).peekable();
        heading.extend(shapes.peek().map(|_| format!("{} {key}", text::possessive(&side_name(game, side)))));
        shapes.for_each(|guide| _ = reaches.shape(&guide.shape, pen));
    }
    let overlay = Overlay::of(game, &story.referee, |_| RingStyle::default());
    png(&picture(game, reaches, overlay, &heading.join(" · "), 2000, &mut Painter::default()))
}

/// A map of `overlay` whose longer side is about `longest`, with the terrain and every living piece named.
/// What is `under` it is cut off at the table's edge.
pub(crate) fn picture(
    game: &Game,
    mut under: Overlay,
    mut overlay: Overlay,
    heading: &str,
    longest: u32,
    painter: &mut Painter,
) -> RgbImage {
    under.map(game.settings().table, Measure::of(game.settings()));
    overlay.terrain_names(game);
    for piece in game.pieces().filter(|piece| piece.is_alive() && piece.aboard.is_none() && piece.kind != Kind::Object)
    {
        overlay.name(game, piece);
    }
    let projection = Projection::new(game.settings().table, None, None);
    let table = projection.extent();
    let across = table.size()[0].max(table.size()[1]);
    let extent = Rect { min: [table.min[0], table.min[1] - across * 0.025], max: table.max }.grown(across * 0.008);
    let [width, height] = extent.size().map(|side| (side / across * longest as f32).max(200.0) as u32);
    let framing = Framing::around(extent, calibration::PictureSize::new(width, height));
    let (unit, bounds) = (scale(framing.size), framing.bounds());
    let corners = game.settings().table.corners().into_iter().filter_map(|corner| projection.pixel(corner));
    let cloth = Rect::around(corners.map(|pixel| framing.spot(pixel))).unwrap_or(bounds).grown(2.0 * unit);
    let mut drawing = projection.draw(&under, framing, cloth, painter, &mut LabelLayout::default());
    for (min, max) in [
        (bounds.min, [bounds.max[0], cloth.min[1]]),
        (bounds.min, [cloth.min[0], bounds.max[1]]),
        ([cloth.max[0], 0.0], bounds.max),
        ([0.0, cloth.max[1]], bounds.max),
    ] {
        drawing.plate(Rect { min, max }, 0.0, Colour::INK);
    }
    number_edges(game, &projection, framing, &mut drawing);
    drawing
        .primitives
        .extend(projection.draw(&overlay, framing, cloth, painter, &mut LabelLayout::default()).primitives);
    let heading = painter.typesetter.fitted(heading, 16.0 * unit, bounds.max[0] * 0.94);
    drawing.text([bounds.centre()[0], 20.0 * unit], heading, 16.0 * unit, Colour::WHITE);
    painter.picture(&drawing, framing.size, Colour::INK)
}

/// Lengths from the near-left corner, which is how orders name a spot.
fn number_edges(game: &Game, projection: &Projection, framing: Framing, drawing: &mut Drawing) {
    let (table, unit) = (game.settings().table, scale(framing.size));
    let measure = Measure::of(game.settings());
    let step = measure.grid().0 * (table.width.max(table.depth).0 / (measure.grid().0 * 24.0)).ceil();
    let marks = |length: f64| (0..=24).map(move |count| f64::from(count) * step).filter(move |&at| at <= length);
    let along = marks(table.width.0).map(|x| (x, Point::new(x, 0.0, 0.0), [0.0, 14.0]));
    for (inches, point, shift) in
        along.chain(marks(table.depth.0).skip(1).map(|y| (y, Point::new(0.0, y, 0.0), [-16.0, 0.0])))
    {
        if let Some([x, y]) = projection.pixel(point).map(|pixel| framing.spot(pixel)) {
            drawing.text(
                [x + shift[0] * unit, y + shift[1] * unit],
                measure.count(Inches(inches)).to_string(),
                12.0 * unit,
                Colour::GREY,
            );
        }
    }
}
