//! What is under the pointer.

use battle::overlay::ring_radius;
use egui::{Pos2, Rect, Sense, Ui, Vec2};
use rules::{Game, Ground, Kind, Piece, PieceId, Target, TerrainId};
use tabletop::{Inches, Point};

use super::desk::Desk;
use crate::table::Mapping;
use crate::words;

/// A click on a figure's body counts as one on its ring.
const FIGURE_HEIGHT: Inches = Inches(1.5);
/// However small a ring is drawn, a click this near picks it.
const LEAST_REACH: f32 = 12.0;

/// The things at one place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pointer {
    /// The bare table there.
    pub(super) ground: Option<Point>,
    /// The spot that a piece would stand on: the top of a hill or a building, or else the table.
    pub(super) spot: Option<Point>,
    pub(super) piece: Option<PieceId>,
    /// The vehicle or building there, even under a figure.
    pub(super) hull: Option<PieceId>,
    pub(super) terrain: Option<TerrainId>,
}

impl Pointer {
    /// The piece, or else a wall, or else the spot.
    pub(super) fn target(&self, game: &Game) -> Option<Target> {
        let is_solid = |id: &TerrainId| {
            game.terrain().get(id).is_some_and(|terrain| matches!(terrain.ground, Ground::Wall | Ground::Building))
        };
        let terrain = self.terrain.filter(is_solid).map(Target::Terrain);
        self.piece.map(Target::Piece).or(terrain).or(self.spot.map(Target::Spot))
    }
}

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
            let at = piece.at().filter(|_| piece.aboard.is_none())?;
            let radius = if piece.footprint.is_some() { Inches::ZERO } else { ring_radius(piece) };
            Some(Handle {
                piece: piece.id,
                feet: mapping.to_screen(at)?,
                head: mapping.to_screen(at.at_height(at.z + FIGURE_HEIGHT))?,
                reach: (mapping.inch_at(at)? * radius.0 as f32 * 1.2).max(LEAST_REACH),
                is_alive: piece.is_alive(),
            })
        };
        Self { handles: game.pieces().filter_map(handle).collect(), mapping: mapping.clone() }
    }

    pub(super) fn at(&self, game: &Game, position: Pos2) -> Pointer {
        let ground = self.mapping.to_table(position, Inches::ZERO).map(snapped);
        let on_top = |(&id, terrain): (&TerrainId, &rules::Terrain)| {
            let top = self.mapping.to_table(position, terrain.height).map(snapped)?;
            let is_footing = matches!(terrain.ground, Ground::Hill | Ground::Building);
            let over = terrain.outline.contains(top);
            (over || terrain.outline.meets(top, ground?)).then_some((id, top, over && is_footing))
        };
        let terrain = game.terrain().iter().filter_map(on_top).max_by(|a, b| a.1.z.0.total_cmp(&b.1.z.0));
        let hull = self.hull_at(game, position);
        Pointer {
            ground,
            spot: terrain.filter(|&(.., is_footing)| is_footing).map(|(_, top, _)| top).or(ground),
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
            let to_body = position.distance(handle.feet.lerp(handle.head, 0.6)) + handle.reach * 0.3;
            let gap = position.distance(handle.feet).min(to_body) / handle.reach;
            // The living are picked before the dead that they stand over.
            (gap <= 1.0).then_some((handle.piece, gap + if handle.is_alive { 0.0 } else { 0.5 }))
        };
        self.handles.iter().filter_map(gap).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(piece, _)| piece)
    }

    fn hull_at(&self, game: &Game, position: Pos2) -> Option<PieceId> {
        let under = |piece: &Piece| {
            let (footprint, at) = (piece.footprint.filter(|_| piece.aboard.is_none())?, piece.at()?);
            let (floor, roof) =
                (self.mapping.to_table(position, at.z)?, self.mapping.to_table(position, at.z + footprint.height)?);
            piece
                .outline()?
                .meets(floor, roof)
                .then_some((piece.id, (piece.kind == Kind::Building, footprint.length.0)))
        };
        let smallest =
            game.pieces().filter_map(under).min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(std::cmp::Ordering::Equal));
        smallest.map(|(piece, _)| piece)
    }

    /// Gives each piece a button for screen readers and the Tab key, and returns the one that was pressed or has
    /// the focus. Call it before the table is shown, which then lies over them and takes the pointer.
    pub(super) fn announce(&self, ui: &Ui, desk: &Desk<'_>) -> Announced {
        let mut announced = Announced::default();
        for handle in &self.handles {
            let rect = Rect::from_center_size(handle.feet, Vec2::splat(handle.reach));
            let response = ui.interact(rect, ui.scope_id().with(("piece", handle.piece.0)), Sense::click());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, describe(desk, handle.piece)));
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

/// `Ann, Red, seen, 14% to kill`.
fn describe(desk: &Desk<'_>, id: PieceId) -> String {
    let Some(piece) = desk.game.piece(id) else { return String::new() };
    let state = if piece.is_alive() { words::whereabouts(desk.standing.of(id)) } else { "dead".to_owned() };
    let target = desk.advice.targets.iter().find(|view| view.piece == id);
    let aside = target.map(|view| format!(", target: {}", super::scene::verdict(desk, view, true).1));
    format!("{}, {}, {state}{}", piece.name, words::side(desk.game, piece.side), aside.unwrap_or_default())
}

/// To the hundredth of an inch, so that the log holds no false precision.
fn snapped(point: Point) -> Point {
    Point { x: point.x.rounded(), y: point.y.rounded(), z: point.z }
}
