//! Blast rings anywhere: under the pointer, or round the printed token.

use battle::overlay::Overlay;
use egui::Ui;
use rules::{Aim, Figures, Offer, Order};
use tabletop::Point;

use crate::screens::play::desk::Desk;
use crate::screens::play::mode::{Aiming, Mode, Proposal, Selection};
use crate::screens::play::parts;
use crate::screens::play::pointer::Pointer;
use crate::screens::play::scene::{self, Preview};
use crate::widgets;

pub(super) struct Blast {
    options: Figures,
    preview: Preview,
}

impl Default for Blast {
    fn default() -> Self {
        Self { options: [("damage".into(), "3d10".to_owned())].into(), preview: Preview::default() }
    }
}

impl Blast {
    fn order(&self) -> Order {
        let mut order = Order::new("explode");
        order.options.clone_from(&self.options);
        order
    }

    fn propose(&self, desk: &Desk<'_>, spot: Point, at_token: bool) {
        let offer = Offer::new("Blast", self.order(), Aim::Spot);
        let selection = Selection { pieces: Vec::new(), intent: Some(Aiming::Offer(offer.into())) };
        desk.enter(Mode::Proposing(Proposal { at_token, ..Proposal::new(selection, vec![self.order().at(spot)]) }));
    }

    pub(super) fn click(&self, desk: &Desk<'_>, pointer: &Pointer) {
        pointer.spot.into_iter().for_each(|spot| self.propose(desk, spot, false));
    }

    pub(super) fn draw(&mut self, overlay: &mut Overlay, desk: &Desk<'_>, spot: Option<Point>) {
        let Some(order) = spot.map(|spot| self.order().at(spot)) else { return };
        let card =
            self.preview.get((desk.battle.revision(), order.clone()), || desk.battle.referee().card(desk.game, &order));
        scene::draw_card(overlay, desk, &order, card, true);
    }

    pub(super) fn card(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let anywhere = self.order().at(desk.game.settings().table.centre());
        widgets::fields(ui, &desk.battle.referee().card(desk.game, &anywhere).fields, &mut self.options);
        widgets::note(ui, "The rings follow the pointer, or the printed blast token. Click to set it off there.");
        if let Some(token) = desk.standing.token.filter(|_| parts::finish(ui, "At the blast token")) {
            self.propose(desk, token, true);
        }
    }
}
