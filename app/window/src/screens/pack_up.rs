//! Packing up: a clean photo, a map and the roster, with every position held.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use battle::files::{OutputSet, Written};
use battle::overlay::{Overlay, RingStyle};
use battle::{Battle, Command};
use egui::Ui;
use media::MaskedFrame;
use rules::{Condition, Piece};

use crate::forms::{self, HeaderBar, HeaderButton};
use crate::job::{Job, JobResult};
use crate::packed_files::{MAP, PHOTO, ROSTER, packed_folder};
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::table::BattleView;
use crate::{theme, widgets};

/// The pack-up screen.
#[derive(Default)]
pub(crate) struct PackUp {
    view: BattleView,
    saving: Job<Vec<Written>>,
    kept: Vec<Written>,
    /// The battle's folder, while the command to pack up is on its way.
    packing: Option<PathBuf>,
    is_packed: bool,
}

impl PackUp {
    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        if let Some(folder) = shell.after_reply(&mut self.packing) {
            session.set_recording(false);
            session.keep_still();
            let photo = session.picture().and_then(|picture| picture.kept());
            let work = move |_: &_| {
                keep(&folder, photo.as_ref()).map_err(|why| format!("the battle is saved, but {why}").into())
            };
            self.saving = Job::start(ui.ctx(), "Saving the map", work);
            self.is_packed = true;
        }
        if let Some(kept) = self.saving.finished(&mut shell.notices) {
            self.kept = kept;
        }
        let why_disabled = self.saving.is_running().then_some("Wait for the map to be saved");
        let next = if self.is_packed { "Close the battle" } else { "" };
        match (HeaderBar { back: "Battle", title: "Pack up", next, why_disabled }).show(ui, |_| {}) {
            Some(HeaderButton::Back) => shell.go_to(Route::Resume),
            Some(HeaderButton::Next) => shell.go_to(Route::Home),
            None => {}
        }
        forms::side_panel(ui, "pack", |ui| self.panel(ui, shell, battle));
        let shown = forms::centre(ui, |ui| self.view.show(ui, battle, session.picture().as_ref()));
        self.view.paint(&shown, &Overlay::of(battle.game(), battle.referee(), |_| RingStyle::default()));
    }

    fn panel(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle) {
        if self.saving.is_running() {
            self.saving.show(ui);
            return;
        }
        if self.is_packed {
            ui.label(theme::heading("You can clear the table now"));
            ui.label("Next time, choose Continue. Ghosts will show where everything goes, wherever the camera is.");
            let Some(folder) = self.kept.first().and_then(|file| file.path.parent()) else { return };
            let names: Vec<_> = self.kept.iter().filter_map(|file| file.path.file_name()?.to_str()).collect();
            widgets::note(ui, format!("Kept with the battle: {}", names.join(", ")));
            self.kept.iter().filter_map(Written::note).for_each(|note| forms::warning(ui, note));
            if ui.button("Open their folder").clicked() {
                shell.notices.check(forms::reveal(folder));
            }
            return;
        }
        ui.label(theme::heading("Hands off the table"));
        ui.label("Packing up saves a clean photo, a map and the roster. From then on the camera moves nobody.");
        if widgets::primary(ui, "Pack up now").clicked() {
            shell.send(Command::PackUp);
            self.packing = Some(battle.folder().to_owned());
        }
    }
}

/// These take the place of an earlier evening's, whose photo would mislead.
fn keep(folder: &Path, photo: Option<&MaskedFrame>) -> JobResult<Vec<Written>> {
    let battle = Battle::read(folder)?;
    let mut set = OutputSet::begin(&packed_folder(folder)?)?;
    if let Some(photo) = photo {
        set.write(PHOTO, &media::still_jpeg(photo)?)?;
    }
    set.write(MAP, &media::map_png(&battle)?)?;
    set.write(ROSTER, roster(&battle)?.as_bytes())?;
    Ok(set.publish()?)
}

/// Every piece and where it stands, in words that are enough to lay the table out with a tape.
fn roster(battle: &Battle) -> Result<String, std::fmt::Error> {
    let game = battle.game();
    let mut text = format!("{}, turn {}\n", game.settings().title, game.turn().round);
    writeln!(text, "Places are from the left edge, then from the near edge.")?;
    for (side, name) in game.sides().map(|(id, side)| (Some(id), side.name.as_str())).chain([(None, "Neutral")]) {
        let mut pieces = game.pieces().filter(|piece| piece.side == side).peekable();
        if pieces.peek().is_some() {
            writeln!(text, "\n{name}")?;
        }
        pieces.try_for_each(|piece| writeln!(text, "  {}: {}", piece.name, particulars(battle, piece)))?;
    }
    Ok(text)
}

fn particulars(battle: &Battle, piece: &Piece) -> String {
    let (game, length) = (battle.game(), |length| battle.game().settings().length(length));
    let place = match (piece.aboard, piece.at()) {
        (Some(carrier), _) => format!("aboard {}", game.name(carrier)),
        (None, Some(at)) => format!("{} by {}", length(at.x), length(at.y)),
        (None, None) => "off the table".to_owned(),
    };
    let condition = match piece.condition {
        Condition::Standing => None,
        Condition::Down => Some("down".to_owned()),
        Condition::Dead => Some("dead".to_owned()),
    };
    let tag = battle.tags().binding(piece.id).map(|binding| format!("tag {}", binding.tag));
    let items = piece.design.items.iter().map(|item| item.key.title());
    [place].into_iter().chain(condition).chain(tag).chain(items).collect::<Vec<_>>().join(", ")
}
