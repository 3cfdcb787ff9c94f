//! Drawing terrain, changing it, and breaking it.

use battle::Command;
use battle::overlay::{Colour, Overlay, Pen};
use rules::{Ground, Order, Shape, Terrain, TerrainId, verbs};
use serde::{Deserialize, Serialize};
use tabletop::{Inches, Outline, Point};

use crate::card_parts::{Block, Button, ButtonKind, CardInput, button, line, note, pick, prompt};
use crate::{Intent, PlayState, Pointer, Setting, orders, words};

/// The height of one brick: 9.6 mm.
pub(crate) const BRICK: Inches = Inches(9.6 / 25.4);
/// Anything higher is a slip of the keys.
pub(crate) const MOST_BRICKS: f64 = 200.0;
/// Two studs.
const WALL_THICKNESS: Inches = Inches(0.63);
/// A shorter stroke is a slip of the hand.
const SHORTEST: Inches = Inches(0.3);

/// What a stroke of the terrain tool does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BrushMode {
    /// Draws a feature of this kind.
    Draw(Ground),
    /// Opens a gap in whatever it crosses.
    Breach,
    /// Turns whatever it crosses to rubble.
    Rubble,
}

pub(crate) struct Brush {
    mode: BrushMode,
    pub(crate) bricks: f64,
    /// The feature whose card is open.
    pub(crate) picked: Option<TerrainId>,
    /// A change that awaits its reply. The click that leaves a box can make another, which must build on it.
    pub(crate) sent: Option<(TerrainId, Terrain)>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { mode: BrushMode::Draw(Ground::Wall), bricks: usual_bricks(Ground::Wall), picked: None, sent: None }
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
    pub(crate) fn set_mode(&mut self, mode: BrushMode) {
        if let BrushMode::Draw(ground) = mode
            && mode != self.mode
        {
            self.bricks = usual_bricks(ground);
        }
        self.mode = mode;
    }

    /// A wall is a line; anything else is a box. Both are drawn where they meet the table.
    fn feature(&self, play: &PlayState, ground: Ground, from: Point, to: Point) -> Option<Terrain> {
        let is_thin = (from.x - to.x).abs().min((from.y - to.y).abs()) < WALL_THICKNESS;
        let outline = if ground == Ground::Wall || is_thin {
            Outline::strip(from, to, WALL_THICKNESS)
        } else {
            Outline::rectangle(from, to)
        };
        let name = format!("{} {}", words::sentence(ground.key()), play.game().next_terrain().0);
        let height = (BRICK * self.bricks).rounded();
        (from.distance(to) >= SHORTEST).then(|| Terrain::new(name, ground, outline, height))
    }

    pub(crate) fn draw_stroke(&self, overlay: &mut Overlay, play: &PlayState, from: Point, to: Point) {
        let BrushMode::Draw(ground) = self.mode else {
            overlay.shape(&Shape::Path(vec![from, to]), Pen::solid(Colour::BLAST, 6.0));
            return;
        };
        let size = match ground {
            Ground::Wall => play.length(from.distance(to)),
            _ => format!("{} × {}", play.length((to.x - from.x).abs()), play.length((to.y - from.y).abs())),
        };
        if let Some(terrain) = self.feature(play, ground, from, to) {
            overlay.feature(&terrain).label(to, &size, Colour::WHITE);
        }
    }

    pub(crate) fn draw(&self, overlay: &mut Overlay, play: &PlayState, pointer: &Pointer) {
        overlay.terrain_names(play.game());
        for (id, pen) in
            [(self.picked, Pen::solid(Colour::WHITE, 3.0)), (pointer.terrain, Pen::dashed(Colour::WHITE, 1.6))]
        {
            if let Some(terrain) = id.and_then(|id| play.game().terrain().get(&id)) {
                overlay.shape(&Shape::Area(terrain.outline.clone()), pen);
            }
        }
    }

    pub(super) fn card(&self, play: &PlayState) -> Vec<Block> {
        if let Some((id, terrain)) = self.picked.and_then(|id| Some((id, play.game().terrain().get(&id)?))) {
            return feature_card(play, id, terrain);
        }
        let breaks = [(BrushMode::Breach, "Breach"), (BrushMode::Rubble, "Turn to rubble")];
        let mut card = vec![
            pick(&self.mode, grounds().map(|(ground, name)| (BrushMode::Draw(ground), name)), Intent::SetBrushMode),
            pick(&self.mode, breaks, Intent::SetBrushMode),
        ];
        if let BrushMode::Draw(_) = self.mode {
            let input = CardInput::Edit { name: "Bricks high", text: format!("{:.0}", self.bricks), is_short: true };
            card.push(height_line(play, Block::Input(Setting::Bricks, input), BRICK * self.bricks));
        }
        card.push(prompt(
            play,
            match self.mode {
                BrushMode::Draw(Ground::Wall) => "Drag along the foot of the wall.",
                BrushMode::Draw(_) => "Drag a box round its foot.",
                BrushMode::Breach | BrushMode::Rubble => "Swipe across the part that goes.",
            },
        ));
        card.push(note("Click a feature to change or remove it."));
        card
    }
}

pub(crate) fn stroke(play: &mut PlayState, from: Point, to: Point) {
    play.tools.brush.picked = None;
    let breaking = |verb| orders::declaration(Order { via: vec![from, to], ..Order::new(verb) });
    match play.tools.brush.mode {
        BrushMode::Draw(ground) => {
            if let Some(terrain) = play.tools.brush.feature(play, ground, from, to) {
                play.send(Command::SetTerrain { id: play.game().next_terrain(), terrain: Some(terrain) });
            }
        }
        BrushMode::Breach => play.finish(breaking(verbs::BREACH)),
        BrushMode::Rubble => play.finish(breaking(verbs::RUBBLE)),
    }
}

pub(crate) fn change(play: &mut PlayState, id: TerrainId, change: impl FnOnce(&mut Terrain)) {
    let sent = play.tools.brush.sent.take_if(|(changed, _)| *changed == id).map(|(_, terrain)| terrain);
    if let Some(mut terrain) = sent.or_else(|| play.game().terrain().get(&id).cloned()) {
        change(&mut terrain);
        play.tools.brush.sent = Some((id, terrain.clone()));
        play.send(Command::SetTerrain { id, terrain: Some(terrain) });
    }
}

fn grounds() -> impl Iterator<Item = (Ground, String)> {
    Ground::ALL.iter().map(|&ground| (ground, words::sentence(ground.key())))
}

fn height_line(play: &PlayState, bricks: Block, height: Inches) -> Block {
    line([bricks, note(format!("bricks high, {}", play.length(height)))])
}

fn feature_card(play: &PlayState, id: TerrainId, terrain: &Terrain) -> Vec<Block> {
    let name = CardInput::Edit { name: "Name", text: terrain.name.clone(), is_short: false };
    let bricks =
        CardInput::Edit { name: "Bricks high", text: format!("{:.0}", terrain.height.0 / BRICK.0), is_short: true };
    let mut card = vec![
        Block::Input(Setting::TerrainName(id), name),
        pick(&terrain.ground, grounds(), |ground| Intent::SetGround(id, ground)),
        height_line(play, Block::Input(Setting::TerrainBricks(id), bricks), terrain.height),
    ];
    if let materials @ [plainest, _, ..] = play.battle.referee().catalogue().materials.as_slice() {
        let choices = materials.iter().map(|choice| (&choice.key, &choice.label));
        let made_of = |key: &text::Key| Intent::SetMaterial(id, key.clone());
        card.push(pick(&terrain.material.as_ref().unwrap_or(&plainest.key), choices, made_of));
    }
    let remove = Intent::Send(Command::SetTerrain { id, terrain: None });
    card.push(Button::new(ButtonKind::Plain, "Remove", remove).key("Delete").into());
    card.push(button(ButtonKind::Quiet, "Draw more", Intent::PickTerrain(None)));
    card
}
