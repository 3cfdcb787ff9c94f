//! What is asked when a battle is opened, before its cameras or its recording go on.

use std::collections::VecDeque;

use battle::{Battle, Command, Home};
use egui::{Event, Id, Modal, Ui};
use live::ForeignSource;
use vision::SourceSpec;

use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::{theme, widgets};

const WIDTH: f32 = 460.0;

/// Until it is answered, nothing is opened or recorded.
pub(crate) enum OpeningQuestion {
    /// Whether to open the source of the rig's camera of this index.
    Source(usize, ForeignSource),
    /// Whether to go on recording.
    Recording,
}

impl OpeningQuestion {
    /// The questions that `battle` raises, in order.
    pub(crate) fn all(battle: &Battle, home: &Home) -> VecDeque<Self> {
        let cameras = battle.rig().map_or(&[][..], |rig| &rig.cameras);
        let foreign =
            |(index, camera)| Some(Self::Source(index, live::source_of(camera, battle.folder(), home).err()?));
        let recording = (battle.was_recording() && !cameras.is_empty()).then_some(Self::Recording);
        cameras.iter().enumerate().filter_map(foreign).chain(recording).collect()
    }

    /// Shows the first that is unanswered, and keeps the keyboard from whatever is drawn after it.
    pub(crate) fn show_next(ui: &Ui, shell: &mut Shell) {
        let Some(question) = shell.questions.pop_front() else { return };
        if !question.show(ui, shell) {
            shell.questions.push_front(question);
        }
        ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { .. })));
    }

    /// Returns whether it was answered.
    fn show(&self, ui: &Ui, shell: &mut Shell) -> bool {
        let modal = Modal::new(Id::unique("question")).frame(theme::floating().inner_margin(20));
        let contents = |ui: &mut Ui| {
            ui.set_width(WIDTH);
            match self {
                Self::Source(index, source) => ask_source(ui, shell, *index, source),
                Self::Recording => ask_recording(ui, shell),
            }
        };
        modal.show(ui.ctx(), contents).inner
    }
}

fn ask_source(ui: &mut Ui, shell: &mut Shell, index: usize, source: &ForeignSource) -> bool {
    let heading = match &source.spec {
        Some(SourceSpec::File(_)) => "Open this file?",
        Some(SourceSpec::Stream(_)) => "Connect to this address?",
        Some(_) => "Switch this camera on?",
        None => "This battle's camera is elsewhere",
    };
    let consequence = match source.spec {
        Some(_) => "Pictures from it would be kept in the battle's folder.",
        None => "Its full address stayed on the computer that set it up.",
    };
    ui.label(theme::heading(heading));
    ui.label(theme::strong(battle::without_home_folder(&source.name)));
    ui.label(format!("The battle names it, but it was not set up on this computer. {consequence}"));
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        if widgets::primary(ui, "Go on without it").clicked() {
            return true;
        }
        if widgets::secondary(ui, "Set up a camera").clicked() {
            shell.go_to(Route::Camera);
            return true;
        }
        if let Some(spec) = &source.spec
            && widgets::secondary(ui, "Open it").clicked()
        {
            agree(shell, index, spec);
            return true;
        }
        false
    };
    ui.horizontal(buttons).inner
}

fn agree(shell: &mut Shell, index: usize, spec: &SourceSpec) {
    let Some(OpenBattle { battle, .. }) = shell.open_battle() else { return };
    let Some(mut rig) = battle.rig().cloned() else { return };
    let Some(camera) = rig.cameras.get_mut(index) else { return };
    if shell.notices.check(live::set_source(camera, spec, battle.folder(), &shell.home)).is_some() {
        shell.send(Command::SetRig(rig));
    }
}

fn ask_recording(ui: &mut Ui, shell: &mut Shell) -> bool {
    ui.label(theme::heading("Go on recording?"));
    ui.label("This battle was being recorded when it was last open.");
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        [widgets::primary(ui, "Go on recording").clicked(), widgets::secondary(ui, "Do not record").clicked()]
    };
    let [yes, no] = ui.horizontal(buttons).inner;
    if yes || no {
        shell.set_recording(yes);
    }
    yes || no
}
