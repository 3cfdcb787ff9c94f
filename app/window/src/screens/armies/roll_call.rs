//! The roll call: every piece, its tag and its place, beside the table on which they are pointed out.

mod list;
mod pointing;
mod remarks;

use std::sync::Arc;

use battle::{Battle, Command};
use egui::{Pos2, Ui};
use rules::{Mount, Piece, PieceId};
use selection::formation;
use tabletop::{Inches, Outline, Point, Sighting, TagId};
use vision::Inspection;

use super::binding;
use super::new_piece::{FormEnd, NewPieceForm};
use crate::forms;
use crate::shell::{OpenBattle, Shell};
use crate::table::BattleView;

/// Half the width and depth of the area that is marked at first.
const AREA: (Inches, Inches) = (Inches(8.0), Inches(2.5));

pub(super) struct RollCall {
    view: BattleView,
    /// The squad or the piece that the next tags or click are for.
    selected: Vec<PieceId>,
    /// Where a squad is set out to be bound.
    area: Outline,
    /// Where the drag that marks a new area began.
    corner: Option<Pos2>,
    /// The piece whose ring is being dragged.
    dragged: Option<PieceId>,
    /// The selection that the list was last scrolled to.
    scrolled_to: Vec<PieceId>,
    mount: Mount,
    /// Whether a squad shares one tag.
    shares: bool,
    form: Option<NewPieceForm>,
    last_form: Option<NewPieceForm>,
    /// What to send once all is drawn.
    commands: Vec<Command>,
    /// Why a click or a box has not bound anything, to be said then too.
    remark: Option<String>,
    /// What the first camera sees.
    inspection: Option<Arc<Inspection>>,
    /// The pieces that are getting tags, and so new portraits.
    tagging: Option<Vec<PieceId>>,
}

impl RollCall {
    pub(super) fn new(battle: &Battle, unbound: Option<TagId>) -> Self {
        let middle = battle.game().settings().table.centre();
        let corner = |sign: f64| Point { x: middle.x + AREA.0 * sign, y: middle.y + AREA.1 * sign, ..middle };
        Self {
            view: BattleView::default(),
            selected: Vec::new(),
            area: Outline::rectangle(corner(-1.0), corner(1.0)),
            corner: None,
            dragged: None,
            scrolled_to: Vec::new(),
            mount: Mount::Behind,
            shares: false,
            form: unbound.map(|tag| NewPieceForm::new(battle, tag, None)),
            last_form: None,
            commands: Vec::new(),
            remark: None,
            inspection: None,
            tagging: None,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        let (picture, health) = (session.picture(), session.health());
        self.inspection = session.inspections().into_iter().next().flatten();
        for piece in shell.after_reply(&mut self.tagging).unwrap_or_default() {
            shell.portraits.retake(battle.folder(), piece);
        }
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) && !egui::Popup::is_any_open(ui.ctx()) {
            self.selected.clear();
            self.form = None;
        }
        forms::side_panel(ui, if self.form.is_some() { "new piece" } else { "roll call" }, |ui| {
            let Some(form) = &mut self.form else {
                return self.list(ui, &mut shell.portraits, battle, picture.as_ref(), &health);
            };
            let Some(outcome) = form.show(ui, battle, self.mount) else { return };
            if let FormEnd::Add(piece, recruit) = outcome {
                self.tagging = Some(vec![piece]);
                self.commands.push(*recruit);
            }
            self.last_form = self.form.take();
        });
        forms::centre(ui, |ui| self.table(ui, battle, picture.as_ref(), &health));
        if let Some(remark) = self.remark.take() {
            shell.notices.warn(remark);
        }
        for command in self.commands.drain(..) {
            if let Command::Bind(bindings) = &command {
                self.tagging = Some(bindings.iter().map(|binding| binding.piece).collect());
            }
            shell.send(command);
        }
    }

    fn chosen<'a>(&self, battle: &'a Battle) -> Vec<&'a Piece> {
        self.selected.iter().filter_map(|&id| battle.game().piece(id)).collect()
    }

    /// How many tags the selection is waiting for.
    fn wanted(&self, battle: &Battle) -> usize {
        let chosen = self.chosen(battle);
        if self.shares { chosen.len().min(1) } else { binding::in_need(battle, &chosen).len() }
    }

    /// Gives `tags` to the selection in order. Once it has all that it needs, the next group is selected.
    fn bind(&mut self, battle: &Battle, tags: &[Sighting]) {
        let chosen = self.chosen(battle);
        let bindings = match tags {
            [tag] if self.shares && chosen.len() > 1 => binding::shared(battle, &chosen, tag.id, self.mount),
            _ => {
                let pairs = binding::in_need(battle, &chosen).into_iter().zip(tags);
                pairs.map(|(piece, tag)| battle.tie(piece, tag.id, self.mount)).collect()
            }
        };
        if tags.len() >= self.wanted(battle) {
            self.select_next(battle);
        }
        self.commands.push(Command::Bind(bindings));
    }

    /// Selects what is next to be put on the table: after one of a squad, a mate; or else the rest of another group.
    fn select_next(&mut self, battle: &Battle) {
        let waits = |piece: &&&Piece| piece.placement.is_none() && !self.selected.contains(&piece.id);
        let groups = formation::groups(battle.game().pieces());
        let own = groups.iter().find(|group| matches!(self.selected[..], [one] if group.ids().contains(&one)));
        let mate = own.and_then(|group| group.members.iter().find(waits)).map(|mate| vec![mate.id]);
        let others = groups.iter().map(|group| group.members.iter().filter(waits).map(|piece| piece.id).collect());
        self.selected = mate.into_iter().chain(others).find(|ids| !ids.is_empty()).unwrap_or_default();
    }
}

pub(super) fn has_camera(battle: &Battle) -> bool {
    battle.rig().is_some_and(|rig| !rig.cameras.is_empty())
}
