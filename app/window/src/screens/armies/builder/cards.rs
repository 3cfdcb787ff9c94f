//! Printing an army's cards.

use std::error::Error;
use std::path::PathBuf;

use battle::{Home, files};
use egui::Ui;
use media::print::{Paper, army_cards};
use rules::{Army, Referee};

use crate::forms;
use crate::sheet_form::{PAPERS, usual_paper};
use crate::shell::Shell;

#[derive(Default)]
pub(super) struct CardPrinter {
    /// The PDF that was last made, and the army as it was then.
    made: Option<(PathBuf, Army)>,
}

impl CardPrinter {
    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, referee: &Referee, army: &Army) {
        ui.horizontal_wrapped(|ui| {
            ui.menu_button("Print cards", |ui| {
                let (usual, mut papers) = (usual_paper(&shell.home), PAPERS);
                papers.sort_by_key(|&(paper, _)| paper != usual);
                for (paper, name) in papers {
                    if ui.button(format!("On {name} paper")).clicked() {
                        let path = shell.notices.check(save(&shell.home, referee, army, paper));
                        self.made = path.map(|path| (path, army.clone()));
                    }
                }
            });
            if let Some((path, _)) = self.made.as_ref().filter(|(_, printed)| printed == army) {
                if ui.button("Open them to print").clicked() {
                    shell.notices.check(forms::reveal(path));
                }
                forms::good(ui, format!("Saved as {}", path.display()));
            }
        });
    }
}

fn save(home: &Home, referee: &Referee, army: &Army, paper: Paper) -> Result<PathBuf, Box<dyn Error>> {
    Ok(files::write(&home.cards_path(&army.name), &army_cards(referee, army, paper)?.bytes)?.path)
}
