//! One photograph on show: the arrows of what has moved in it, or its corners being clicked.

use battle::Battle;
use battle::overlay::{Colour, Livery, Overlay, RingKind, RingStyle};
use calibration::Pixel;
use egui::{PointerButton, Ui};
use live::{Differences, Review};
use rules::{Piece, PieceId, Placement};
use selection::words;
use vision::Frame;

use super::Choice;
use crate::table::{Backdrop, CornerClicks, Painting, Shown, TableView};
use crate::{forms, theme, widgets};

/// A press this near a piece's feet, in points, takes hold of it.
const GRIP: f32 = 26.0;
/// A piece that has not moved is named while the pointer is this near it.
const POINTED_AT: tabletop::Inches = tabletop::Inches(1.5);

pub(super) struct Check {
    pub(super) frame: Frame,
    /// Or why it cannot be placed.
    pub(super) review: Result<Review, String>,
    /// As of this revision of the battle.
    differences: Option<(u64, Result<Differences, String>)>,
    /// The corners so far, while they are being clicked.
    corners: Option<Vec<Pixel>>,
    clicks: CornerClicks,
    held: Option<PieceId>,
    view: TableView,
    painting: Painting,
}

impl Check {
    pub(super) fn new(frame: Frame, review: Result<Review, String>) -> Self {
        let (clicks, view, painting) = Default::default();
        let corners = review.is_err().then(Vec::new);
        Self { frame, review, differences: None, corners, clicks, held: None, view, painting }
    }

    pub(super) fn why_not_accepted(&self) -> Option<&str> {
        match &self.differences {
            _ if self.corners.is_some() => Some("Click the table's four corners first"),
            Some((_, Err(why))) => Some(why),
            _ => None,
        }
    }

    /// With a `warning`, it can only be a close-up.
    pub(super) fn show(&mut self, ui: &mut Ui, battle: &Battle, warning: Option<&str>) -> Option<Choice> {
        if let Ok(review) = &self.review
            && self.differences.as_ref().is_none_or(|(revision, _)| *revision != battle.revision())
        {
            self.differences = Some((battle.revision(), review.differences(battle).map_err(|why| why.to_string())));
        }
        let choice = forms::side_panel(ui, "next photo", |ui| {
            match (warning, &self.corners) {
                (Some(warning), _) => forms::warning(ui, warning),
                (None, Some(_)) => self.about_corners(ui),
                (None, None) => self.about_moves(ui, battle),
            }
            ui.separator();
            self.other_choices(ui, warning.is_none())
        });
        forms::centre(ui, |ui| self.table(ui, battle));
        let four = self.corners.as_deref().filter(|_| warning.is_none()).and_then(|corners| corners.try_into().ok());
        choice.or(four.map(Choice::PlaceBy))
    }

    fn about_corners(&self, ui: &mut Ui) {
        ui.label(theme::heading("Click the table's four corners"));
        self.review.as_ref().err().inspect(|why| forms::warning(ui, format!("It could not be placed: {why}")));
        ui.label("Click them in any order, on the playing surface. If the photo does not show all four, keep it as a close-up.");
    }

    fn about_moves(&self, ui: &mut Ui, battle: &Battle) {
        let game = battle.game();
        self.review.iter().flat_map(|review| &review.warnings).for_each(|warning| forms::warning(ui, warning));
        let Differences { moves, objections, doubtful, unseen } = match &self.differences {
            Some((_, Ok(differences))) => differences,
            Some((_, Err(why))) => return forms::problem(ui, why),
            None => return,
        };
        ui.label(theme::heading(match moves.len() {
            0 => "Nothing has moved".to_owned(),
            count => format!("{} moved", words::counted(count, "piece")),
        }));
        widgets::note(ui, "If a ring is wrong, drag it to where that piece's feet are. Then press Accept.");
        for &(piece, from, to) in moves {
            let far = from.map_or("is found".to_owned(), |it| game.settings().length(it.pose.at.distance(to.pose.at)));
            ui.horizontal(|ui| {
                widgets::emblem(ui, game, game.piece(piece).and_then(|piece| piece.side));
                ui.label(format!("{}: {far}", game.name(piece)));
            });
            for (_, objection) in objections.iter().filter(|(mover, _)| *mover == piece) {
                widgets::remark(ui, words::objection(game, objection), theme::WARN);
            }
        }
        for (pieces, about) in [(doubtful, "Only a guess"), (unseen, "Not seen, so left where they were")] {
            if !pieces.is_empty() {
                forms::warning(ui, format!("{about}: {}", text::listed(pieces.iter().map(|&it| game.name(it)))));
            }
        }
    }

    fn other_choices(&mut self, ui: &mut Ui, can_place: bool) -> Option<Choice> {
        let mut choice = None;
        widgets::wrapping_row(ui, |ui| {
            for (option, name) in [(Choice::CloseUp, "Keep as a close-up"), (Choice::Skip, "Leave it out")] {
                choice = ui.button(name).clicked().then_some(option).or(choice);
            }
            let name = if self.corners.is_some() { "Start the corners again" } else { "Place it by its corners" };
            if can_place && ui.button(name).clicked() {
                self.corners = Some(Vec::new());
            }
        });
        choice
    }

    fn table(&mut self, ui: &mut Ui, battle: &Battle) {
        let camera = self.review.as_ref().ok().filter(|_| self.corners.is_none()).map(Review::camera);
        let table = camera.map(|_| battle.game().settings().table);
        let shown = self.view.show(ui, Backdrop::Picture { frame: (&self.frame).into(), serial: 0, camera, table });
        if let Some(corners) = &mut self.corners {
            self.clicks.take(ui, &shown, corners);
        } else if let Some((_, Ok(differences))) = self.differences.clone() {
            let overlay = self.arrows(ui, &shown, battle, &differences);
            self.painting.paint(&shown, &overlay);
        }
    }

    /// Each piece where the photograph has it, or where it is being dragged to.
    fn arrows(&mut self, ui: &Ui, shown: &Shown, battle: &Battle, differences: &Differences) -> Overlay {
        let game = battle.game();
        let on_foot = game.pieces().filter(|piece| piece.is_alive() && piece.aboard.is_none());
        let moved = |piece: &Piece| differences.moves.iter().find(|(id, ..)| *id == piece.id).map(|&(.., to)| to);
        let places: Vec<(&Piece, Placement)> =
            on_foot.filter_map(|it| Some((it, moved(it).or(it.placement)?))).collect();
        if shown.response.drag_started_by(PointerButton::Primary) {
            let pressed = ui.input(|input| input.pointer.press_origin());
            let gap = |(piece, at): &(&Piece, Placement)| {
                Some((piece.id, shown.mapping.to_screen(at.pose.at)?.distance(pressed?)))
            };
            let nearest = places.iter().filter_map(gap).min_by(|a, b| a.1.total_cmp(&b.1));
            self.held = nearest.filter(|&(_, gap)| gap < GRIP).map(|(piece, _)| piece);
        }
        let mut overlay = Overlay::new();
        for (piece, mut place) in places {
            let is_held = self.held == Some(piece.id);
            let dragged =
                shown.pointer_position().filter(|_| is_held).and_then(|at| shown.mapping.to_table(at, place.pose.at.z));
            if let Some(spot) = dragged {
                place = Placement::exact(spot, place.pose.heading);
                if let (true, Ok(review)) = (shown.response.drag_stopped(), &mut self.review) {
                    review.mend(piece.id, place);
                    self.differences = None;
                    ui.ctx().request_repaint();
                }
            }
            let has_moved = is_held || moved(piece).is_some();
            let is_unsure = differences.doubtful.contains(&piece.id) || differences.unseen.contains(&piece.id);
            let there = Piece { placement: Some(place), ..piece.clone() };
            let trace = if is_unsure { RingKind::Remembered } else { RingKind::Seen };
            overlay.piece(game, &there, RingStyle { trace, selected: is_held, ..RingStyle::default() });
            if is_unsure {
                overlay.note(&there, &format!("{}?", piece.name), Colour::AMBER);
            } else if has_moved || shown.pointer().is_some_and(|at| at.plan_distance(place.pose.at) < POINTED_AT) {
                overlay.name(game, &there);
            }
            if let Some(from) = piece.at().filter(|_| has_moved) {
                overlay.trail(&[from, place.pose.at], "", Livery::of(game, piece.side).colour);
            }
        }
        self.held = self.held.filter(|_| shown.response.dragged());
        overlay
    }
}
