//! Guided set-up: from a bare table to a camera that measures it.
//!
//! Each step is a module with a panel of its own. They share a [`SetupDraft`], whose cameras do all the pixel work.

mod check;
mod draft;
mod find_table;
mod lengths;
mod lens;
mod modes;
mod mounts;
mod print;
mod print_scale;
mod sources;
mod tape;
mod trouble;

use battle::{Battle, Command, Rig};
use egui::Ui;
use live::Session;
use rules::Measure;
use selection::words;

use self::draft::{AnchorLayout, DraftCamera, SetupDraft};
use crate::forms::{self, HeaderBar, HeaderButton};
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::table::{Backdrop, Shown, TableView};
use crate::widgets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum SetupStep {
    Camera,
    Print,
    Table,
    Check,
    /// A side trip from [`SetupStep::Check`].
    Lens,
    Tape,
}

const STEPS: [(SetupStep, &str); 5] = [
    (SetupStep::Camera, "Camera"),
    (SetupStep::Print, "Print"),
    (SetupStep::Table, "Table"),
    (SetupStep::Check, "Check"),
    (SetupStep::Tape, "Tape"),
];

/// The set-up screen.
pub(crate) struct Setup {
    step: SetupStep,
    draft: SetupDraft,
    preview: Preview,
    sources: sources::Sources,
    print: print::PrintStep,
    table: find_table::TableStep,
    check: check::CheckStep,
    lens: lens::LensStep,
    tape: tape::Tape,
    trouble: trouble::Trouble,
    /// Whether webcams hold their focus and exposure once the table is found.
    locked: bool,
    /// Whether the battle has no pieces yet, so that the armies come next.
    is_first: bool,
    /// Whether this is the quick start: a camera, its corners and a length, and then the figures.
    is_quick: bool,
    /// `locked` as it stood when the rig was sent to the battle.
    finishing: Option<bool>,
}

/// The large picture, from one of the cameras.
#[derive(Default)]
struct Preview {
    /// Which of the draft's cameras it shows.
    shown: usize,
    view: TableView,
}

impl Setup {
    /// Set-up for the open battle, starting from its own rig or else from the last one.
    pub(crate) fn new(shell: &Shell, OpenBattle { session, battle }: &OpenBattle) -> Self {
        // A webcam can be open in one place only.
        session.set_watching(false);
        let last = shell.home.preferences().unwrap_or_default();
        let rig = battle.rig().or(last.rig.as_ref());
        let (printed, print_scale) = match battle.rig() {
            Some(_) => (None, None),
            None => (last.printed.as_ref(), last.print_scale),
        };
        let mut draft = SetupDraft::new(battle.game().settings().table, printed.or(rig.map(|rig| &rig.table)));
        draft.lengths.measure = rules::Measure::of(battle.game().settings()).of_tape();
        if let Some(scale) = print_scale {
            draft.print_scale = scale;
        }
        draft.is_print_scale_known = last.print_scale.is_some();
        if let Some(rig) = rig {
            restore_cameras(&mut draft, rig, battle, shell);
        }
        let is_live = draft.cameras.first().is_some_and(|view| view.spec.is_live());
        Self {
            step: if is_live && battle.rig().is_none() { SetupStep::Table } else { SetupStep::Camera },
            draft,
            preview: Preview::default(),
            sources: sources::Sources::default(),
            print: print::PrintStep::new(shell),
            table: find_table::TableStep::new(battle.rig().map(|rig| rig.table.clone())),
            check: check::CheckStep::default(),
            lens: lens::LensStep::default(),
            tape: tape::Tape::default(),
            trouble: trouble::Trouble::default(),
            locked: true,
            is_first: battle.game().pieces().next().is_none(),
            is_quick: false,
            finishing: None,
        }
    }

    /// The quick start, for a battle that has just been made.
    pub(crate) fn quick(shell: &Shell, open: &OpenBattle) -> Self {
        let mut setup = Self { is_quick: true, ..Self::new(shell, open) };
        setup.draft.layout = AnchorLayout::Corners;
        setup.draft.cameras.truncate(1);
        setup
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        if let Some(locked) = shell.after_reply(&mut self.finishing) {
            self.draft.cameras.clear();
            session.lock_controls(locked);
            session.note_set_up();
            leave(shell, session, if self.is_quick { Route::Figures } else { Route::Resume });
        }
        self.draft.follow(self.step > SetupStep::Table);
        let pressed = self.header(ui, shell);
        self.trouble.show(ui, shell, &self.draft, self.sources.previews());
        sources::alarms(ui, &self.draft, self.step != SetupStep::Camera);
        let (draft, preview) = (&mut self.draft, &mut self.preview);
        match self.step {
            SetupStep::Camera => {
                let had_none = draft.cameras.is_empty();
                self.sources.show(ui, shell, draft, preview);
                if self.is_quick && had_none && !draft.cameras.is_empty() {
                    self.step = SetupStep::Table;
                }
            }
            SetupStep::Print => self.print.show(ui, shell, draft, preview),
            SetupStep::Table => self.table.show(ui, shell, draft, preview, self.is_quick),
            SetupStep::Check if self.check.show(ui, draft, preview, &mut self.locked) => self.step = SetupStep::Lens,
            SetupStep::Check => {}
            SetupStep::Lens => self.lens.show(ui, shell, draft, preview),
            SetupStep::Tape => self.tape.show(ui, shell, draft, preview),
        }
        match (pressed, self.next()) {
            (Some(HeaderButton::Next), Some((step, _))) => self.step = step,
            (Some(HeaderButton::Next), None) => self.finish(shell, battle),
            (Some(HeaderButton::Back), _) if self.is_first => shell.go_to(Route::Home),
            (Some(HeaderButton::Back), _) => leave(shell, session, Route::Resume),
            (None, _) => {}
        }
        if self.step != SetupStep::Camera {
            self.sources.stop_previews();
        }
        if self.step != SetupStep::Lens {
            self.lens = lens::LensStep::default();
        }
    }

    /// The step after this one. With no camera there is only the table's size to say.
    fn next(&self) -> Option<(SetupStep, &'static str)> {
        match self.step {
            SetupStep::Camera | SetupStep::Print if self.draft.cameras.is_empty() => {
                Some((SetupStep::Table, "Next: table"))
            }
            _ if self.draft.cameras.is_empty() => None,
            SetupStep::Camera if self.is_quick => Some((SetupStep::Table, "Next: table")),
            _ if self.is_quick => None,
            SetupStep::Camera => Some((SetupStep::Print, "Next: print")),
            SetupStep::Print => Some((SetupStep::Table, "Next: table")),
            SetupStep::Table | SetupStep::Lens => Some((SetupStep::Check, "Next: check")),
            SetupStep::Check => Some((SetupStep::Tape, "Next: tape")),
            SetupStep::Tape => None,
        }
    }

    fn header(&mut self, ui: &mut Ui, shell: &Shell) -> Option<HeaderButton> {
        let is_lost = self.draft.cameras.first().is_some_and(|first| first.found.is_none());
        let why_disabled = match self.step {
            SetupStep::Camera | SetupStep::Print => None,
            _ if self.draft.cameras.first().is_some_and(|first| first.camera.feed().status().is_down()) => {
                Some("The camera sends no pictures")
            }
            _ if is_lost && self.draft.layout == AnchorLayout::Corners => {
                Some("Click the four corners, and give a length")
            }
            _ if is_lost => Some("The camera must find the table first"),
            _ if self.draft.needs_ruler() => Some("Measure the printed ruler first, under Table"),
            _ => None,
        };
        let (title, back, done) = match (self.is_quick, self.is_first) {
            (true, _) => ("Quick start", "Home", "Next: figures"),
            (false, true) => ("Set up", "Home", "Next: armies"),
            (false, false) => ("Set up", "Cancel", "Done"),
        };
        let next = match self.next() {
            Some(_) if self.draft.cameras.is_empty() && self.step == SetupStep::Camera => "Go on with no camera",
            Some((_, label)) => label,
            None => done,
        };
        let steps = STEPS.iter().filter(|(step, _)| *step <= SetupStep::Table || !self.draft.cameras.is_empty());
        // The quick start prints nothing, and its tape is a side trip.
        let steps = steps.filter(|(step, _)| !self.is_quick || !matches!(step, SetupStep::Print | SetupStep::Check));
        let steps = steps.zip(1..).map(|(&(step, name), number)| match step {
            SetupStep::Tape if self.is_quick => (step, "Check with a tape".to_owned()),
            _ => (step, format!("{number}  {name}")),
        });
        HeaderBar { back, title, next, why_disabled }.show(ui, |ui| {
            widgets::pick(ui, &mut self.step, steps);
            let help = "Saves what someone else needs to see why this set-up fails. Nothing is sent.";
            if widgets::quiet(ui, "Get help").on_hover_text(help).clicked() {
                self.trouble.save(shell, &self.draft, self.sources.previews(), false);
            }
        })
    }

    fn finish(&mut self, shell: &mut Shell, battle: &Battle) {
        let Some(mut rig) = self.draft.rig() else { return };
        if let Some(before) = battle.rig().filter(|before| before.table == rig.table) {
            rig.assumed.tag_sizes = before.assumed.tag_sizes.clone();
        }
        shell.notices.check(shell.home.remember(|last| {
            last.set_rig(rig.clone());
            last.print_scale = self.draft.measured_print_scale();
        }));
        let Some(rig) = as_logged(rig, shell, battle) else { return };
        // On another layout every tag is somewhere new, and nobody must be charged a move for that.
        let is_shifted = battle.game().turn().has_begun()
            && battle.tags().bindings().next().is_some()
            && !rig.cameras.is_empty()
            && battle.rig().is_none_or(|old| old.table != rig.table || old.cameras.is_empty());
        if is_shifted {
            shell.send(Command::PackUp);
        }
        shell.send(Command::SetRig(rig));
        self.finishing = Some(self.locked);
    }
}

/// Starts `rig`'s cameras as they were.
fn restore_cameras(draft: &mut SetupDraft, rig: &Rig, battle: &Battle, shell: &Shell) {
    for camera in &rig.cameras {
        let spec = if battle.rig().is_some() {
            live::source_of(camera, battle.folder(), &shell.home).ok()
        } else {
            camera.source.parse().ok()
        };
        let Some(spec) = spec else { continue };
        let mut view = DraftCamera::start(spec, shell);
        view.mirrored = camera.mirrored;
        view.lens = camera.lens.clone().or(view.lens);
        if let Some(fixed) = &camera.fixed {
            view.corners = rig.table.size().corners().into_iter().filter_map(|corner| fixed.project(corner)).collect();
        }
        draft.cameras.push(view);
    }
    draft.layout = match rig.cameras.first() {
        Some(first) if first.fixed.is_some() => {
            draft.lengths.set(rig.table.size(), first.depth_error.is_none());
            AnchorLayout::Corners
        }
        Some(_) if rig.assumed.table_size => AnchorLayout::Anywhere,
        Some(_) if draft.sheets(draft.print_scale).is_ok_and(|table| table == rig.table) => AnchorLayout::Measured,
        // Anchors that have been packed away never come down on quite the same spots.
        Some(_) if battle.rig().is_some() && !battle.is_packed() => AnchorLayout::Stated(rig.table.clone()),
        _ => AnchorLayout::Anywhere,
    };
}

/// `rig` with the addresses and paths of its sources kept out of the open battle.
fn as_logged(mut rig: Rig, shell: &mut Shell, battle: &Battle) -> Option<Rig> {
    for (index, camera) in rig.cameras.iter_mut().enumerate() {
        let spec = shell.notices.check(camera.source.parse())?;
        // A source that has not changed keeps its key.
        if let Some(old) = battle.rig().and_then(|old| old.cameras.get(index)) {
            camera.source.clone_from(&old.source);
            camera.key = old.key;
        }
        shell.notices.check(live::set_source(camera, &spec, battle.folder(), &shell.home))?;
    }
    Some(rig)
}

fn leave(shell: &mut Shell, session: &Session, route: Route) {
    session.set_watching(true);
    shell.go_to(route);
}

impl Preview {
    /// A bar that offers the cameras, if there are several.
    fn pick_camera(&mut self, ui: &mut Ui, draft: &SetupDraft) {
        if draft.cameras.len() > 1 {
            let cameras = (0..draft.cameras.len()).map(|index| (index, format!("Camera {}", index + 1)));
            crate::theme::bar().show(ui, |ui| widgets::pick(ui, &mut self.shown, cameras));
        }
        self.shown = self.shown.min(draft.cameras.len().saturating_sub(1));
    }

    /// Shows the chosen camera's picture, or the map if there is no camera. None while a picture is awaited.
    fn show(&mut self, ui: &mut Ui, draft: &SetupDraft) -> Option<Shown> {
        forms::centre(ui, |ui| {
            self.pick_camera(ui, draft);
            let Some(view) = draft.cameras.get(self.shown) else {
                return Some(self.view.show(ui, Backdrop::Map(draft.size, draft.lengths.measure)));
            };
            let Some((frame, serial)) = view.camera.picture() else {
                let status = words::sentence(&view.camera.feed().status().to_string());
                egui::Frame::new().inner_margin(48).show(ui, |ui| ui.centered_and_justified(|ui| ui.label(status)));
                return None;
            };
            // An arm may hide the anchors from a live camera, but the next photograph may be from anywhere.
            let is_lost =
                !view.spec.is_live() && view.findings.as_ref().is_some_and(|findings| findings.table.is_err());
            let camera = if is_lost { None } else { view.found.as_ref().map(|found| &found.camera) };
            Some(self.view.show(ui, Backdrop::Picture { frame: (&frame).into(), serial, camera, table: None }))
        })
    }
}

/// Edits the table's size. Returns whether it changed.
fn size_rows(ui: &mut Ui, draft: &mut SetupDraft) -> bool {
    let (mut changed, measure) = (false, draft.lengths.measure);
    let other = if measure == Measure::Inches { Measure::Centimetres } else { Measure::Inches };
    for (label, side) in [("Table width", &mut draft.size.width), ("Table depth", &mut draft.size.depth)] {
        forms::row(ui, label, |ui| {
            changed |= widgets::length(ui, side, measure, 8.0..=1200.0).accessible_name(label).changed();
            widgets::note(ui, format!("{:.0} {}", other.count(*side), other.symbol()));
        });
    }
    changed
}
