//! The player's battles, searchable and grouped by campaign.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use battle::{Battle, LOG_FILE, Sequel, archive};
use egui::{Sides, Ui};
use selection::words;

use super::chores::{Chore, Outcome};
use super::row::{self, Choice};
use super::saved::Saved;
use super::thumbnails::Thumbnails;
use crate::forms::{self, FileField, Wanted};
use crate::job::Job;
use crate::route::Route;
use crate::shell::Shell;
use crate::{theme, widgets};

/// How many battles are read at a time, and how many more are shown each time the list grows.
const PAGE: usize = 12;

/// What is being given a new name.
#[derive(Clone, PartialEq)]
enum Named {
    Battle(PathBuf),
    Campaign(u32),
}

#[derive(Default)]
pub(super) struct Library {
    /// How many battles there are, read or not.
    pub(super) known: usize,
    saved: Vec<Saved>,
    reading: Job<Vec<Saved>>,
    extra_pages: usize,
    search: String,
    thumbnails: Thumbnails,
    renaming: Option<(Named, String)>,
    chore: Job<Outcome>,
    /// The battle that was last worked on, under which its progress and its one file are shown.
    in_hand: Option<PathBuf>,
    packed: Option<PathBuf>,
    elsewhere: FileField,
}

impl Library {
    pub(super) fn new(shell: &Shell) -> Self {
        Self { known: shell.home.battles().len(), ..Self::default() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.follow(ui, shell);
        if self.known > 0 {
            let search = |ui: &mut Ui| widgets::text_box(ui, "Search battles", "Search", &mut self.search, 240.0);
            Sides::new().height(30.0).show(ui, |ui| widgets::section(ui, "Your battles"), search);
            self.list(ui, shell);
        }
        let dropped = forms::dropped_file(ui);
        let typed = ui.collapsing("Open a battle from a file or another folder", |ui| {
            self.elsewhere.show(ui, "Battle file or folder", Wanted::FileOrFolder, Some("Open"))
        });
        if let Some(path) = typed.body_returned.flatten().or(dropped) {
            self.open_path(ui, shell, &path);
        }
        if self.in_hand.is_none() {
            self.chore.show_until_it_stops(ui);
        }
    }

    /// Takes in what other threads have done, and has the next battles read.
    fn follow(&mut self, ui: &Ui, shell: &mut Shell) {
        match self.chore.finished(&mut shell.notices) {
            Some(Outcome::Changed(notice)) => {
                shell.notices.info(notice);
                self.reload(shell);
            }
            Some(Outcome::Packed(file, notes)) => {
                notes.iter().for_each(|note| shell.notices.warn(note));
                shell.notices.info(format!("Saved as {}", file.display()));
                self.packed = Some(file);
            }
            Some(Outcome::Unpacked(folder)) => {
                shell.notices.info("This is your own copy. It is on the home screen from now on");
                self.open(shell, &folder, Route::Replay);
            }
            None => {}
        }
        match self.reading.poll() {
            Some(Ok(saved)) if !saved.is_empty() => self.saved.extend(saved),
            Some(_) => self.known = self.saved.len(),
            None => {}
        }
        if !self.reading.is_running() && self.saved.len() < self.known {
            let unread = shell.home.battles().into_iter().skip(self.saved.len()).take(PAGE);
            self.reading = Job::start(ui.ctx(), "Reading battles", |_| Ok(unread.map(Saved::read).collect()));
        }
    }

    fn reload(&mut self, shell: &Shell) {
        *self = Self { search: std::mem::take(&mut self.search), extra_pages: self.extra_pages, ..Self::new(shell) };
    }

    fn list(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let found = self.saved.iter().filter(|saved| saved.is_found(&self.search));
        let groups = by_campaign(found);
        if groups.is_empty() && !self.reading.is_running() {
            widgets::note(ui, "No battle goes by those words.");
        }
        let (mut room, mut has_more) = (PAGE * (1 + self.extra_pages), false);
        for group in groups {
            has_more = room == 0;
            if has_more {
                break;
            }
            room = room.saturating_sub(group.len());
            match &group[0].campaign {
                Some(campaign) => {
                    self.campaign(ui, shell, campaign);
                    ui.indent(campaign.id, |ui| group.iter().for_each(|saved| self.battle(ui, shell, saved)));
                    ui.add_space(8.0);
                }
                None => self.battle(ui, shell, &group[0]),
            }
        }
        if has_more && ui.button("Show older battles").clicked() {
            self.extra_pages += 1;
        }
    }

    /// A campaign's name, and who has won how many of its battles.
    fn campaign(&mut self, ui: &mut Ui, shell: &Shell, campaign: &rules::Campaign) {
        let is_in = |saved: &&Saved| saved.campaign.as_ref().is_some_and(|it| it.id == campaign.id);
        let battles: Vec<Saved> = self.saved.iter().filter(is_in).cloned().collect();
        let title = |ui: &mut Ui| {
            ui.label(theme::heading(&campaign.name));
            ui.label(theme::muted(standings(&battles)));
        };
        let is_idle = !self.reading.is_running() && !self.chore.is_running();
        let rename = |ui: &mut Ui| {
            let button = ui.add_enabled(is_idle, egui::Button::new("Rename").frame_when_inactive(false));
            button.accessible_name(format!("Rename the campaign {}", campaign.name)).clicked()
        };
        if Sides::new().height(30.0).shrink_left().truncate().show(ui, title, rename).1 {
            self.renaming = Some((Named::Campaign(campaign.id), campaign.name.clone()));
        }
        if let Some(name) = self.new_name(ui, &Named::Campaign(campaign.id)) {
            let folders = battles.into_iter().map(|saved| saved.folder).collect();
            self.start(ui, shell, None, Chore::RenameCampaign(folders, name));
        }
    }

    fn battle(&mut self, ui: &mut Ui, shell: &mut Shell, saved: &Saved) {
        let has_namesake = self.saved.iter().filter(|other| other.title == saved.title).count() > 1;
        let folder = &saved.folder;
        let card = |ui: &mut Ui| {
            let is_idle = !self.chore.is_running();
            let shown = |ui: &mut Ui| row::show(ui, saved, has_namesake, &shell.home, &mut self.thumbnails);
            let choice = ui.add_enabled_ui(is_idle, shown).inner;
            let title = self.new_name(ui, &Named::Battle(folder.clone()));
            if self.in_hand.as_ref() == Some(folder) {
                self.chore.show_until_it_stops(ui);
                self.packed.iter().for_each(|file| row::packed(ui, file, &mut shell.notices));
            }
            choice.or(title.map(|title| Choice::Chore(Chore::Rename(folder.clone(), title))))
        };
        match ui.push_id(folder, |ui| forms::card(ui, false, card)).inner {
            Some(Choice::Open(route)) => self.open(shell, folder, route),
            Some(Choice::Salvage) => {
                if let Some(kept) = shell.notices.check(Battle::salvage(folder)) {
                    shell.notices.info(format!("The damaged log is kept as {}", kept.display()));
                }
                self.open(shell, folder, Route::Resume);
            }
            Some(Choice::Sequel(sequel)) => open_sequel(shell, folder, sequel),
            Some(Choice::Rename) => self.renaming = Some((Named::Battle(folder.clone()), saved.title.clone())),
            Some(Choice::ShowFolder) => _ = shell.notices.check(forms::reveal(folder)),
            Some(Choice::Chore(chore)) => self.start(ui, shell, Some(folder), chore),
            None => {}
        }
    }

    /// The box for a new name, if this is what is being renamed. Returns the name once it is settled.
    fn new_name(&mut self, ui: &mut Ui, named: &Named) -> Option<String> {
        let (_, name) = self.renaming.as_mut().filter(|(which, _)| which == named)?;
        let form = |ui: &mut Ui| {
            let typed = widgets::text_box(ui, "New name", "", name, 320.0);
            widgets::start_typing_when_new(&typed);
            let saves = ui.button("Save the name").clicked() || widgets::entered(&typed);
            (saves && !name.trim().is_empty(), ui.button("Cancel").clicked())
        };
        let (saves, cancels) = ui.horizontal(form).inner;
        let (_, name) = self.renaming.take_if(|_| saves || cancels)?;
        saves.then(|| name.trim().to_owned())
    }

    fn start(&mut self, ui: &Ui, shell: &Shell, folder: Option<&Path>, chore: Chore) {
        let home = shell.home.clone();
        (self.in_hand, self.packed) = (folder.map(Path::to_owned), None);
        self.chore = Job::start(ui.ctx(), chore.name(), move |progress| chore.run(&home, progress));
    }

    fn open_path(&mut self, ui: &Ui, shell: &mut Shell, path: &Path) {
        if archive::is_archive(path) {
            return self.start(ui, shell, None, Chore::Unpack(path.to_owned()));
        }
        let is_log = path.file_name().is_some_and(|name| name == LOG_FILE);
        self.open(shell, path.parent().filter(|_| is_log).unwrap_or(path), Route::Resume);
    }

    fn open(&mut self, shell: &mut Shell, folder: &Path, route: Route) {
        if shell.open_folder(folder) { shell.go_to(route) } else { self.reload(shell) }
    }
}

fn open_sequel(shell: &mut Shell, folder: &Path, sequel: Sequel) {
    if shell.open_sequel(folder, sequel) {
        shell.go_to(Route::Resume);
    }
}

/// Each battle alone or with its campaign, which stands where its last played battle would, the latest first.
fn by_campaign<'a>(battles: impl Iterator<Item = &'a Saved>) -> Vec<Vec<Saved>> {
    let id = |saved: &Saved| Some(saved.campaign.as_ref()?.id);
    let mut groups: Vec<Vec<Saved>> = Vec::new();
    for saved in battles {
        match groups.iter_mut().find(|group| id(saved).is_some() && id(&group[0]) == id(saved)) {
            Some(group) => group.push(saved.clone()),
            None => groups.push(vec![saved.clone()]),
        }
    }
    for group in &mut groups {
        group.sort_by_key(|saved| std::cmp::Reverse(saved.campaign.as_ref().map(|campaign| campaign.battle)));
    }
    groups
}

/// `3 battles · Allies won 2 · Raiders won 1`. Of several copies of one battle, that which was last played counts.
fn standings(battles: &[Saved]) -> String {
    let numbered = battles.iter().rev().map(|saved| (saved.campaign.as_ref().map(|campaign| campaign.battle), saved));
    let battles: BTreeMap<_, &Saved> = numbered.collect();
    let mut wins: BTreeMap<&str, usize> = BTreeMap::new();
    battles
        .values()
        .filter_map(|saved| saved.winner.as_deref())
        .for_each(|winner| *wins.entry(winner).or_default() += 1);
    let mut wins = Vec::from_iter(wins);
    wins.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let wins = wins.into_iter().map(|(winner, count)| format!(" · {winner} won {count}"));
    words::counted(battles.len(), "battle") + &wins.collect::<String>()
}
