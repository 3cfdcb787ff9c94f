//! Finding what is under the pointer or a finger.

use battle::overlay::ring_radius;
use emath::{Pos2, Rect, Vec2};
use rules::{Game, Ground, Kind, Piece, PieceId, TerrainId};
use tabletop::{Inches, MINIFIG_HEIGHT, Point};

use crate::{Mapping, Pointer};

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
pub struct Handles {
    handles: Vec<Handle>,
    mapping: Mapping,
}

impl Handles {
    /// However small a ring is drawn, a click within `least_reach` points picks it.
    pub fn new(game: &Game, mapping: &Mapping, least_reach: f32) -> Self {
        let handle = |piece: &Piece| {
            let at = piece.at()?;
            let radius = if piece.hull().is_some() { Inches::ZERO } else { ring_radius(piece) };
            Some(Handle {
                piece: piece.id,
                feet: mapping.to_screen(at)?,
                head: mapping.to_screen(at.at_height(at.z + MINIFIG_HEIGHT))?,
                reach: (mapping.inch_at(at)? * radius.0 as f32 * RING_REACH).max(least_reach),
                is_alive: piece.is_alive(),
            })
        };
        Self { handles: on_table(game).filter_map(handle).collect(), mapping: mapping.clone() }
    }

    /// The things at `position`.
    pub fn at(&self, game: &Game, position: Pos2) -> Pointer {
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
    pub fn within(&self, rect: Rect) -> Vec<PieceId> {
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
            let (footprint, at) = (piece.hull()?, piece.at()?);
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

    /// Each piece, with a small square about its feet.
    pub fn each(&self) -> impl Iterator<Item = (PieceId, Rect)> {
        self.handles.iter().map(|handle| (handle.piece, Rect::from_center_size(handle.feet, Vec2::splat(handle.reach))))
    }
}

fn on_table(game: &Game) -> impl Iterator<Item = &Piece> {
    game.pieces().filter(|piece| piece.aboard.is_none())
}

/// To the hundredth of an inch, so that the log holds no false precision.
fn snapped(point: Point) -> Point {
    Point { x: point.x.rounded(), y: point.y.rounded(), z: point.z }
}
