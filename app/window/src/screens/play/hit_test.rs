//! Finding what is under the pointer, and telling screen readers where the pieces are.

use battle::overlay::ring_radius;
use egui::{Pos2, Rect, Sense, Ui, Vec2};
use rules::{Game, Ground, Kind, Piece, PieceId, TerrainId};
use selection::{PlayState, Pointer};
use tabletop::{Inches, MINIFIG_HEIGHT, Point};

use crate::table::Mapping;

/// However small a ring is drawn, a click within this many points picks it.
const LEAST_REACH: f32 = 12.0;
/// A click picks a ring out to this many times its radius. More would steal clicks from the bare table.
const RING_REACH: f32 = 1.2;
/// A click on a figure's chest, this far up it, counts as one on its ring.
const CHEST_SHARE: f32 = 0.56;
/// In reaches: a ring is picked before the body of a figure that stands in front of it.
const BODY_HANDICAP: f32 = 0.3;
/// In reaches: the living are picked before the dead that they stand over.
const DEAD_HANDICAP: f32 = 0.5;

struct Handle {
    piece: PieceId,
    feet: Pos2,
    head: Pos2,
    reach: f32,
    is_alive: bool,
}

/// Where each piece on the table appears.
pub(super) struct Handles {
    handles: Vec<Handle>,
    mapping: Mapping,
}

impl Handles {
    pub(super) fn new(game: &Game, mapping: &Mapping) -> Self {
        let handle = |piece: &Piece| {
            let at = piece.at()?;
            let radius = if piece.footprint.is_some() { Inches::ZERO } else { ring_radius(piece) };
            Some(Handle {
                piece: piece.id,
                feet: mapping.to_screen(at)?,
                head: mapping.to_screen(at.at_height(at.z + MINIFIG_HEIGHT))?,
                reach: (mapping.inch_at(at)? * radius.0 as f32 * RING_REACH).max(LEAST_REACH),
                is_alive: piece.is_alive(),
            })
        };
        Self { handles: on_table(game).filter_map(handle).collect(), mapping: mapping.clone() }
    }

    pub(super) fn at(&self, game: &Game, position: Pos2) -> Pointer {
        let ground = self.mapping.to_table(position, Inches::ZERO).map(snapped);
        let on_top = |(&id, terrain): (&TerrainId, &rules::Terrain)| {
            let top = self.mapping.to_table(position, terrain.height).map(snapped)?;
            let bears_pieces = matches!(terrain.ground, Ground::Hill | Ground::Building);
            let over = terrain.outline.contains(top);
            (over || terrain.outline.meets(top, ground?)).then_some((id, top, over && bears_pieces))
        };
        let terrain = game.terrain().iter().filter_map(on_top).max_by(|a, b| a.1.z.0.total_cmp(&b.1.z.0));
        let hull = self.hull_at(game, position);
        Pointer {
            ground,
            spot: terrain.filter(|&(.., bears_pieces)| bears_pieces).map(|(_, top, _)| top).or(ground),
            piece: self.nearest(position).or(hull),
            hull,
            terrain: terrain.map(|(id, ..)| id),
        }
    }

    /// The pieces whose feet are in `rect`.
    pub(super) fn within(&self, rect: Rect) -> Vec<PieceId> {
        let inside = self.handles.iter().filter(|handle| handle.is_alive && rect.contains(handle.feet));
        inside.map(|handle| handle.piece).collect()
    }

    fn nearest(&self, position: Pos2) -> Option<PieceId> {
        let gap = |handle: &Handle| {
            let to_body = position.distance(handle.feet.lerp(handle.head, CHEST_SHARE)) + handle.reach * BODY_HANDICAP;
            let gap = position.distance(handle.feet).min(to_body) / handle.reach;
            (gap <= 1.0).then_some((handle.piece, gap + if handle.is_alive { 0.0 } else { DEAD_HANDICAP }))
        };
        self.handles.iter().filter_map(gap).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(piece, _)| piece)
    }

    fn hull_at(&self, game: &Game, position: Pos2) -> Option<PieceId> {
        let under = |piece: &Piece| {
            let (footprint, at) = (piece.footprint?, piece.at()?);
            let (floor, roof) =
                (self.mapping.to_table(position, at.z)?, self.mapping.to_table(position, at.z + footprint.height)?);
            piece
                .outline()?
                .meets(floor, roof)
                .then_some((piece.id, (piece.kind == Kind::Building, footprint.length.0)))
        };
        let smallest =
            on_table(game).filter_map(under).min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(std::cmp::Ordering::Equal));
        smallest.map(|(piece, _)| piece)
    }

    /// Gives each piece a button for screen readers and the Tab key, and returns the one that was pressed or has
    /// the focus. Call it before the table is shown, which then lies over them and takes the pointer.
    pub(super) fn announce(&self, ui: &Ui, play: &PlayState) -> Announced {
        let mut announced = Announced::default();
        for handle in &self.handles {
            let rect = Rect::from_center_size(handle.feet, Vec2::splat(handle.reach));
            let response = ui.interact(rect, ui.scope_id().with(("piece", handle.piece.0)), Sense::click());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, play.describe(handle.piece)));
            if response.clicked() {
                announced.pressed = Some(handle.piece);
                // The keys now go to the card that this puts up.
                response.surrender_focus();
            }
            announced.focused = announced.focused.or(response.has_focus().then_some(handle.piece));
        }
        announced
    }
}

/// What the keyboard or a screen reader is doing with the pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct Announced {
    pub(super) pressed: Option<PieceId>,
    pub(super) focused: Option<PieceId>,
}

fn on_table(game: &Game) -> impl Iterator<Item = &Piece> {
    game.pieces().filter(|piece| piece.aboard.is_none())
}

/// To the hundredth of an inch, so that the log holds no false precision.
fn snapped(point: Point) -> Point {
    Point { x: point.x.rounded(), y: point.y.rounded(), z: point.z }
}
