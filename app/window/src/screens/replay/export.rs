//! Choosing what to export, and waiting for it.

use std::path::{Path, PathBuf};

use battle::Battle;
use egui::{Button, Frame, Margin, Panel, ScrollArea, Ui};
use media::{Exported, Megabytes, ReplayEntry, Request, Style};
use rules::{Side, SideId};

use super::clip::{ClipForm, Playing};
use super::close_ups::CloseUpForm;
use crate::ffmpeg_hint::FfmpegHint;
use crate::forms::{self, FileField, Wanted};
use crate::job::{Job, JobProgress, JobResult};
use crate::shell::Shell;
use crate::{theme, widgets};

/// Something that can be made of a battle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    Report,
    Highlights,
    Video,
    Clip,
    Map,
    Archive,
    Survivors,
}

const PRODUCTS: [(Product, &str, &str); 7] = [
    (Product::Report, "Battle report", "A web page, Markdown, BBCode and a table of events."),
    (Product::Highlights, "Highlights", "About three minutes: kills, blasts and starred moments."),
    (Product::Video, "Whole battle", "All of it, annotated, with chapters and subtitles."),
    (Product::Clip, "Clip of this event", "The event at the playhead, or a part that you trim. MP4 or GIF."),
    (Product::Map, "Map", "The table as it stands, labelled, for orders by post."),
    (Product::Archive, "One file", "The battle itself, to send or to back up."),
    (Product::Survivors, "Survivors", "Each side's living pieces, as an army file."),
];

#[derive(Default)]
pub(super) struct Export {
    wanted: Vec<Product>,
    style: Style,
    clip: ClipForm,
    size: Option<Megabytes>,
    no_footage: bool,
    is_cancelled: bool,
    /// The side whose ranges the map shows.
    map_for: Option<SideId>,
    folder: FileField,
    close_ups: CloseUpForm,
    ffmpeg: FfmpegHint,
    job: Job<Exported>,
    /// What the last export made, and where.
    made: Option<(PathBuf, Exported)>,
}

impl Export {
    pub(super) fn new(battle: &Path) -> Self {
        let folder = FileField::with(&battle.join("exports"));
        Self {
            wanted: vec![Product::Report, Product::Highlights],
            folder,
            style: Style { cover_tags: true, whole_picture: false },
            ..Self::default()
        }
    }

    pub(super) fn shows_whole_picture(&self) -> bool {
        self.style.whole_picture
    }

    pub(super) fn is_running(&self) -> bool {
        self.job.is_running()
    }

    /// Takes in the outcome of a running export, whether or not its panel is on show.
    pub(super) fn follow(&mut self, shell: &mut Shell) {
        self.close_ups.follow(shell);
        match self.job.poll().map(|outcome| (outcome, std::mem::take(&mut self.is_cancelled))) {
            Some((Ok(exported), _)) => {
                shell.notices.info("The export is finished");
                self.made = Some((self.folder.path(), exported));
            }
            Some((Err(why), true)) => shell.notices.info(format!("The export is {why}")),
            Some((Err(why), false)) => shell.notices.error(why),
            None => {}
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle, playing: Playing<'_>) {
        if self.job.is_running() {
            ui.label(theme::heading("Exporting"));
            widgets::note(ui, "You can go on watching meanwhile.");
            self.is_cancelled |= self.job.show_until_it_stops(ui);
            return;
        }
        if let Some((folder, exported)) = &self.made {
            ui.label(theme::heading("Exported"));
            outcome(ui, shell, folder, exported);
            if ui.button("Export something else").clicked() {
                self.made = None;
            }
            return;
        }
        let foot = Panel::bottom("export now").frame(Frame::new().inner_margin(Margin { top: 12, ..Margin::ZERO }));
        foot.show(ui, |ui| self.start_button(ui, battle, playing));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.choices(ui, battle, playing);
            if self.wanted.contains(&Product::Report) {
                ui.collapsing("Add close-ups", |ui| self.close_ups.show(ui, battle.folder()));
            }
            ui.collapsing("Into another folder", |ui| self.folder.show(ui, "Export folder", Wanted::Folder, None));
        });
    }

    fn start_button(&mut self, ui: &mut Ui, battle: &Battle, playing: Playing<'_>) {
        let request = self.request(battle, playing.entry);
        let can_start = !self.wanted.is_empty() && !self.folder.typed.trim().is_empty() && !self.close_ups.is_adding();
        if ui.add_enabled(can_start, widgets::primary_button("Export now")).clicked() {
            let folder = battle.folder().to_owned();
            self.job = Job::start(ui.ctx(), "Exporting", move |progress| run(&folder, &request, progress));
        }
    }

    fn choices(&mut self, ui: &mut Ui, battle: &Battle, playing: Playing<'_>) {
        self.ffmpeg.show(ui);
        let has_video = !self.ffmpeg.is_missing();
        let is_possible = |product: Product| match product {
            Product::Report | Product::Map | Product::Archive | Product::Survivors => true,
            Product::Highlights | Product::Video => has_video,
            Product::Clip => has_video && playing.entry.is_some(),
        };
        self.wanted.retain(|&product| is_possible(product));
        for (product, name, about) in PRODUCTS {
            let mut is_wanted = self.wanted.contains(&product);
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.spacing_mut().interact_size.y = 22.0;
                let choice = egui::Checkbox::new(&mut is_wanted, theme::strong(name));
                ui.add_enabled(is_possible(product), choice);
                widgets::note(ui, about);
            });
            self.wanted.retain(|&other| other != product);
            self.wanted.extend(is_wanted.then_some(product));
            if is_wanted && product == Product::Clip {
                self.clip.show(ui, playing);
            }
            if is_wanted && product == Product::Archive {
                ui.checkbox(&mut self.no_footage, "Leave out the footage");
            }
            if is_wanted && product == Product::Map {
                let ranges = |(id, side): (_, &Side)| (Some(id), format!("{} ranges", text::possessive(&side.name)));
                let choices = [(None, "No ranges".to_owned())].into_iter().chain(battle.game().sides().map(ranges));
                widgets::pick(ui, &mut self.map_for, choices);
            }
        }
        ui.separator();
        if self.wanted.iter().any(|product| matches!(product, Product::Highlights | Product::Video | Product::Clip)) {
            let sizes = [8.0, 10.0, 25.0].map(|size| (Some(Megabytes(size)), format!("{size} MB")));
            widgets::pick(ui, &mut self.size, [(None, "Any size".to_owned())].into_iter().chain(sizes));
        }
        ui.checkbox(&mut self.style.whole_picture, "Show the whole picture, with the room")
            .on_hover_text("The replay shows what will be exported. Pictures that were kept masked stay so");
        ui.checkbox(&mut self.style.cover_tags, "Paint out the tags");
    }

    fn request(&self, battle: &Battle, entry: Option<&ReplayEntry>) -> Request {
        let path = |product, name: &str| self.wanted.contains(&product).then(|| self.folder.path().join(name));
        let clip = self.clip.clip(entry).and_then(|(clip, name)| Some((clip, path(Product::Clip, &name)?)));
        Request {
            video: path(Product::Video, "battle.mp4"),
            highlights: path(Product::Highlights, "highlights.mp4"),
            report: path(Product::Report, "report"),
            map: path(Product::Map, "map.png"),
            map_for: self.map_for,
            archive: path(Product::Archive, &battle::archive::file_name(battle)),
            no_footage: self.no_footage,
            survivors: path(Product::Survivors, "survivors"),
            clip,
            size: self.size,
            style: self.style,
            ..Request::default()
        }
    }
}

fn run(folder: &Path, request: &Request, progress: &JobProgress) -> JobResult<Exported> {
    Ok(media::export(&Battle::read(folder)?, request, &mut |stage, share| progress.step(stage, share))?)
}

fn outcome(ui: &mut Ui, shell: &mut Shell, folder: &Path, exported: &Exported) {
    exported.notes.iter().for_each(|note| forms::warning(ui, note));
    widgets::note(ui, folder.display());
    let is_for_viewing = |file: &&PathBuf| {
        file.extension().is_some_and(|kind| ["html", "mp4", "gif", "png"].iter().any(|it| kind == *it))
    };
    for file in exported.files.iter().filter(is_for_viewing) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if ui.add(Button::new(format!("Open {name}")).truncate()).clicked() {
            shell.notices.check(forms::reveal(file));
        }
    }
    if widgets::primary(ui, "Open the folder").clicked() {
        shell.notices.check(forms::reveal(folder));
    }
}
