//! Drawing terrain, changing it, and breaking it.

use battle::overlay::{Colour, Overlay, Pen};
use egui::{DragValue, Ui};
use rules::{Event, Ground, Key, Order, Phrase, Shape, Terrain, TerrainId};
use tabletop::{Inches, Outline, Point};

use crate::screens::play::controls::struck;
use crate::screens::play::desk::{Desk, Request};
use crate::screens::play::pointer::Pointer;
use crate::{theme, widgets, words};

/// The height of one brick: 9.6 mm.
const BRICK: Inches = Inches(9.6 / 25.4);
const MOST_BRICKS: f64 = 200.0;
/// Two studs.
const WALL_THICKNESS: Inches = Inches(0.63);
/// A shorter stroke is a slip of the hand.
const SHORTEST: Inches = Inches(0.3);

/// What a stroke does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stroke {
    Draw(Ground),
    /// Gives this by-hand order along the stroke.
    Break(&'static str),
}

pub(super) struct Brush {
    stroke: Stroke,
    bricks: f64,
    /// The feature whose card is open.
    picked: Option<TerrainId>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { stroke: Stroke::Draw(Ground::Wall), bricks: usual_bricks(Ground::Wall), picked: None }
    }
}

fn usual_bricks(ground: Ground) -> f64 {
    match ground {
        Ground::Water => 0.0,
        Ground::Rubble => 2.0,
        Ground::Cover | Ground::Hill => 3.0,
        _ => 6.0,
    }
}

impl Brush {
    pub(super) fn put_down(&mut self) {
        self.picked = None;
    }

    pub(super) fn click(&mut self, pointer: &Pointer) {
        self.picked = pointer.terrain;
    }

    /// A wall is a line; anything else is a box. Both are drawn where they meet the table.
    fn feature(&self, desk: &Desk<'_>, ground: Ground, from: Point, to: Point) -> Option<Terrain> {
        let is_thin = (from.x - to.x).abs().min((from.y - to.y).abs()) < WALL_THICKNESS;
        let outline = if ground == Ground::Wall || is_thin {
            Outline::strip(from, to, WALL_THICKNESS)
        } else {
            Outline::rectangle(from, to)
        };
        let name = format!("{} {}", words::sentence(ground.key()), desk.game.next_terrain().0);
        let height = (BRICK * self.bricks).rounded();
        (from.distance(to) >= SHORTEST).then_some(Terrain { name, ground, outline, height, material: None })
    }

    pub(super) fn stroke(&mut self, desk: &Desk<'_>, from: &Pointer, to: &Pointer) {
        let (Some(from), Some(to)) = (from.ground, to.ground) else { return };
        self.picked = None;
        match self.stroke {
            Stroke::Draw(ground) => {
                if let Some(terrain) = self.feature(desk, ground, from, to) {
                    change(desk, desk.game.next_terrain(), &format!("{} is drawn", terrain.name), Some(terrain));
                }
            }
            Stroke::Break(verb) => {
                let mut order = Order::new(verb);
                order.via = vec![from, to];
                desk.declare(order);
            }
        }
    }

    pub(super) fn draw_stroke(&self, overlay: &mut Overlay, desk: &Desk<'_>, from: &Pointer, to: &Pointer) {
        let (Some(from), Some(to)) = (from.ground, to.ground) else { return };
        let Stroke::Draw(ground) = self.stroke else {
            overlay.shape(&Shape::Path(vec![from, to]), Pen::solid(Colour::BLAST, 6.0));
            return;
        };
        let size = match ground {
            Ground::Wall => desk.length(from.distance(to)),
            _ => format!("{} × {}", desk.length((to.x - from.x).abs()), desk.length((to.y - from.y).abs())),
        };
        if let Some(terrain) = self.feature(desk, ground, from, to) {
            overlay.feature(&terrain).label(to, &size, Colour::WHITE);
        }
    }

    pub(super) fn draw(&self, overlay: &mut Overlay, desk: &Desk<'_>, pointer: &Pointer) {
        overlay.terrain_names(desk.game);
        for (id, pen) in
            [(self.picked, Pen::solid(Colour::WHITE, 3.0)), (pointer.terrain, Pen::dashed(Colour::WHITE, 1.6))]
        {
            if let Some(terrain) = id.and_then(|id| desk.game.terrain().get(&id)) {
                overlay.shape(&Shape::Area(terrain.outline.clone()), pen);
            }
        }
    }

    pub(super) fn card(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        if let Some((id, terrain)) = self.picked.and_then(|id| Some((id, desk.game.terrain().get(&id)?))) {
            ui.push_id(id.0, |ui| edit(ui, desk, id, terrain));
            self.picked.take_if(|_| widgets::quiet(ui, "Draw more").clicked());
            return;
        }
        let kinds = Ground::ALL.iter().map(|&ground| (Stroke::Draw(ground), words::sentence(ground.key())));
        if widgets::pick(ui, &mut self.stroke, kinds)
            && let Stroke::Draw(ground) = self.stroke
        {
            self.bricks = usual_bricks(ground);
        }
        widgets::pick(
            ui,
            &mut self.stroke,
            [(Stroke::Break("breach"), "Breach"), (Stroke::Break("rubble"), "Turn to rubble")],
        );
        let hint = match self.stroke {
            Stroke::Draw(Ground::Wall) => "Drag along the foot of the wall.",
            Stroke::Draw(_) => "Drag a box round its foot.",
            Stroke::Break(_) => "Swipe across the part that goes.",
        };
        if matches!(self.stroke, Stroke::Draw(_)) {
            ui.horizontal(|ui| {
                let bricks = DragValue::new(&mut self.bricks).range(0.0..=MOST_BRICKS).speed(0.1).max_decimals(0);
                ui.add(bricks).accessible_name("Bricks high");
                ui.label(theme::muted(format!("bricks high, {}", desk.length(BRICK * self.bricks))));
            });
        }
        ui.label(theme::strong(hint).color(theme::ACCENT));
        widgets::note(ui, "Click a feature to change or remove it.");
    }
}

fn change(desk: &Desk<'_>, id: TerrainId, caption: &str, terrain: Option<Terrain>) {
    desk.edit(Phrase::literal(caption), vec![Event::Terrain { id, terrain }]);
}

fn edit(ui: &mut Ui, desk: &Desk<'_>, id: TerrainId, shown: &Terrain) {
    let mut terrain = shown.clone();
    terrain.name = widgets::edit_box(ui, "Name", &shown.name, f32::INFINITY).unwrap_or(terrain.name);
    widgets::pick(ui, &mut terrain.ground, Ground::ALL.iter().map(|&ground| (ground, words::sentence(ground.key()))));
    ui.horizontal(|ui| {
        let bricks = format!("{:.0}", shown.height.0 / BRICK.0);
        match widgets::edit_box(ui, "Bricks high", &bricks, 40.0).map(|typed| typed.trim().parse()) {
            Some(Ok(bricks @ 0.0..=MOST_BRICKS)) => terrain.height = (BRICK * bricks).rounded(),
            Some(_) => desk.ask(Request::Warn(format!("a height is a number of bricks from 0 to {MOST_BRICKS}"))),
            None => {}
        }
        ui.label(theme::muted(format!("bricks high, {}", desk.length(shown.height))));
    });
    let materials = &desk.battle.referee().catalogue().materials;
    if let [plainest, _, ..] = materials.as_slice() {
        let mut material: Key = shown.material.clone().unwrap_or_else(|| plainest.key.clone());
        if widgets::pick(ui, &mut material, materials.iter().map(|choice| (choice.key.clone(), &choice.label))) {
            terrain.material = Some(material);
        }
    }
    if ui.button("Remove").clicked() || struck(ui, egui::Key::Delete) {
        change(desk, id, &format!("{} is removed", shown.name), None);
    } else if terrain != *shown {
        change(desk, id, &format!("{} is changed", terrain.name), Some(terrain));
    }
}
