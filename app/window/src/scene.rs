//! A battle's table with an overlay on it, for the screens round play.

use battle::Battle;
use battle::overlay::Overlay;
use egui::Ui;
use live::Picture;

use crate::table::{Backdrop, Painting, Shown, TableView};

#[derive(Default)]
pub(crate) struct Scene {
    view: TableView,
    painting: Painting,
}

impl Scene {
    /// Shows `picture` once the table has been found in it, and otherwise the map.
    pub(crate) fn show(&mut self, ui: &mut Ui, battle: &Battle, picture: Option<&Picture>) -> Shown {
        let table = battle.game().settings().table;
        let backdrop = match picture {
            Some(Picture { frame, camera: Some(camera), serial }) => {
                Backdrop::Picture { frame, serial: *serial, camera: Some(camera), table: Some(table) }
            }
            _ => Backdrop::Map(table),
        };
        self.view.show(ui, backdrop)
    }

    pub(crate) fn paint(&mut self, shown: &Shown, overlay: &Overlay) {
        self.painting.paint(shown, overlay);
    }
}
