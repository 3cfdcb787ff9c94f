//! A battle's table with an overlay on it, for the screens round play.

use battle::Battle;
use battle::overlay::Overlay;
use egui::Ui;
use live::Picture;

use super::{Backdrop, Painting, Shown, TableView};

#[derive(Default)]
pub(crate) struct BattleView {
    view: TableView,
    painting: Painting,
}

impl BattleView {
    pub(crate) fn show(&mut self, ui: &mut Ui, battle: &Battle, picture: Option<&Picture>) -> Shown {
        self.view.show(ui, Backdrop::of(picture, battle.game().settings()))
    }

    pub(crate) fn paint(&mut self, shown: &Shown, overlay: &Overlay) {
        self.painting.paint(shown, overlay);
    }
}
