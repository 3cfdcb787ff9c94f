//! Laying the table out again: a ghost for each piece, which turns green once the model is back.

use std::collections::BTreeSet;

use battle::files::OutputSet;
use battle::overlay::{Colour, Overlay, Pen, RingStyle, ring_radius};
use battle::{Battle, Command, Whereabouts};
use egui::{ProgressBar, Sides, Ui};
use live::Picture;
use rules::{Piece, PieceId, Shape};
use tabletop::{Inches, Presence};
use vision::Frame;

use crate::forms::{self, HeaderBar, HeaderButton};
use crate::job::Job;
use crate::packed_files::{PHOTO, packed_folder};
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::table::{Backdrop, BattleView, TableView};
use crate::{theme, widgets};

/// With more ghosts than this, their names would bury the table.
const MOST_NAMED: usize = 30;
/// A piece that was placed by hand is back once its tag puts it this near.
const NEAR_ENOUGH: Inches = Inches(0.75);

/// The screen for resuming a packed battle.
#[derive(Default)]
pub(crate) struct RestoreTable {
    view: BattleView,
    /// The pieces that the players say are back.
    ticked: BTreeSet<PieceId>,
    reading: Job<Option<Frame>>,
    /// The table as it was packed.
    photo: Option<Frame>,
    photo_view: TableView,
    shows_photo: bool,
}

impl RestoreTable {
    pub(crate) fn new(shell: &Shell, battle: &Battle) -> Self {
        let path = packed_folder(battle.folder()).ok().and_then(|folder| OutputSet::find(&folder, PHOTO));
        let reading =
            Job::start(shell.context(), "Reading the photo", move |_| Ok(path.and_then(|it| Frame::read(&it).ok())));
        Self { reading, ..Self::default() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        if let Some(Ok(photo)) = self.reading.poll() {
            self.photo = photo;
        }
        let (picture, health) = (session.picture(), session.health());
        let (back, away): (Vec<&Piece>, Vec<&Piece>) = on_table(battle).partition(|piece| self.is_back(battle, piece));
        let next = if away.is_empty() { "Play on" } else { "Close enough: play on" };
        let pressed =
            HeaderBar { back: "Home", title: "Lay the table out again", next, why_disabled: None }.show(ui, |_| {});
        let wants_camera = forms::side_panel(ui, "lay out", |ui| {
            let all = back.len() + away.len();
            ui.label(theme::heading(format!("{} of {all} in place", back.len())));
            let bar = ProgressBar::new(back.len() as f32 / all.max(1) as f32).desired_height(8.0).fill(theme::GOOD);
            ui.add(bar).accessible_name("Pieces in place");
            widgets::note(ui, "Terrain first, then each model on its ghost. Tick off those that have no tag.");
            health.warnings.iter().for_each(|warning| forms::warning(ui, warning));
            let wants_camera = self.choices(ui);
            for piece in &away {
                ui.horizontal(|ui| {
                    shell.portraits.show(ui, battle, None, piece.id, 40.0);
                    self.line(ui, battle, piece);
                });
            }
            wants_camera
        });
        forms::centre(ui, |ui| self.table(ui, battle, picture.as_ref(), &back, &away));
        match pressed {
            Some(HeaderButton::Back) => shell.go_to(Route::Home),
            Some(HeaderButton::Next) => {
                shell.send(Command::Resume);
                shell.go_to(Route::Play);
            }
            None if wants_camera => shell.go_to(Route::Camera),
            None => {}
        }
    }

    fn is_back(&self, battle: &Battle, piece: &Piece) -> bool {
        let by_its_tag = || match battle.whereabouts(piece.id) {
            Whereabouts::Pinned => gap_to_tag(battle, piece).is_some_and(|gap| gap <= NEAR_ENOUGH),
            whereabouts => whereabouts == Whereabouts::Seen,
        };
        self.ticked.contains(&piece.id) || by_its_tag()
    }

    /// Returns whether the host asked for the camera's set-up.
    fn choices(&mut self, ui: &mut Ui) -> bool {
        let row = |ui: &mut Ui| {
            let camera = ui.button("Set the camera up").on_hover_text("Needed if the anchors lie on other spots now");
            if self.photo.is_some() && widgets::chip(ui, "Last time's photo", self.shows_photo).clicked() {
                self.shows_photo = !self.shows_photo;
            }
            camera.clicked()
        };
        ui.horizontal_wrapped(row).inner
    }

    fn line(&mut self, ui: &mut Ui, battle: &Battle, piece: &Piece) {
        let state = match (battle.whereabouts(piece.id), piece.at(), battle.tags().binding(piece.id)) {
            (Whereabouts::PutBack(here), Some(there), _) => {
                format!("{} off", battle.game().settings().length(here.plan_distance(there)))
            }
            (.., Some(binding)) => format!("tag {}", binding.tag),
            (.., None) => "no tag".to_owned(),
        };
        let tick = |ui: &mut Ui| {
            widgets::emblem(ui, battle.game(), piece.side);
            ui.checkbox(&mut false, &piece.name).clicked()
        };
        if Sides::new().height(30.0).shrink_left().truncate().show(ui, tick, |ui| ui.label(theme::muted(state))).0 {
            self.ticked.insert(piece.id);
        }
    }

    fn table(&mut self, ui: &mut Ui, battle: &Battle, picture: Option<&Picture>, back: &[&Piece], away: &[&Piece]) {
        if let Some(frame) = &self.photo
            && self.shows_photo
        {
            self.photo_view.show(ui, Backdrop::Picture { frame: frame.into(), serial: 0, camera: None, table: None });
            return;
        }
        let shown = self.view.show(ui, battle, picture);
        if let Some(at) = shown.pointer()
            && shown.response.clicked()
        {
            let is_hit = |piece: &&Piece| piece.at().is_some_and(|it| it.plan_distance(at) <= ring_radius(piece));
            if let Some(piece) = on_table(battle).find(is_hit)
                && !self.ticked.remove(&piece.id)
            {
                self.ticked.insert(piece.id);
            }
        }
        self.view.paint(&shown, &ghosts(battle, back, away));
    }
}

/// How far from its logged place a piece's tag puts it, if that is in view.
fn gap_to_tag(battle: &Battle, piece: &Piece) -> Option<Inches> {
    let binding = battle.tags().binding(piece.id)?;
    let tag = battle.sightings().find(|tag| tag.id == binding.tag && tag.presence == Presence::Seen)?;
    Some(tag.pose.point(binding.offset).plan_distance(piece.at()?))
}

/// The living pieces that stand on the table by themselves.
fn on_table(battle: &Battle) -> impl Iterator<Item = &Piece> {
    battle.game().pieces().filter(|piece| piece.is_alive() && piece.placement.is_some() && piece.aboard.is_none())
}

fn ghosts(battle: &Battle, back: &[&Piece], away: &[&Piece]) -> Overlay {
    let (game, mut overlay) = (battle.game(), Overlay::new());
    overlay.table_edge(game.settings().table).terrain(game).terrain_names(game);
    for body in game.pieces().filter(|piece| !piece.is_alive() && piece.aboard.is_none()) {
        overlay.piece(game, body, RingStyle::default());
    }
    for (piece, centre) in back.iter().filter_map(|piece| Some((piece, piece.at()?))) {
        let ring = Shape::Ring { centre, radius: ring_radius(piece) + Inches(0.1) };
        overlay.shape(&piece.outline().map_or(ring, Shape::Area), Pen::solid(Colour::GOOD, 2.6).filled(0.3));
    }
    for (piece, placement) in away.iter().filter_map(|piece| Some((piece, piece.placement?))) {
        let name = if away.len() <= MOST_NAMED { piece.name.as_str() } else { "" };
        overlay.ghost(piece, placement.pose, Colour::AMBER, name);
        if let Whereabouts::PutBack(from) = battle.whereabouts(piece.id) {
            overlay.shape(&Shape::Arrow { from, to: placement.pose.at }, Pen::solid(Colour::AMBER, 2.0));
        }
    }
    overlay
}
