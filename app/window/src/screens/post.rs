//! Writing up a turn or the whole battle, and copying it for a forum, Discord or Reddit.

mod beat;
mod draft;

use std::sync::Arc;

use battle::{Battle, Command, StoryEdit};
use egui::{Id, Ui};
use media::{Addresses, Beat, Place, Post};
use strum::VariantArray;

use self::beat::BeatEditor;
use self::draft::{Draft, Recipe};
use crate::forms::{self, HeaderBar, HeaderButton};
use crate::job::Job;
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::{theme, widgets};

/// So much of each post is shown beside the story.
const SHOWN_CHARACTERS: usize = 1500;

pub(crate) struct PostScreen {
    /// None for the whole battle.
    turn: Option<u32>,
    place: Place,
    covers_tags: bool,
    /// The story, and the battle's revision that it is of.
    beats: (u64, Vec<Beat>),
    editor: BeatEditor,
    /// What the draft is, or will be, made from.
    recipe: Option<Recipe>,
    drafting: Job<Draft>,
    draft: Option<Draft>,
    /// The image host's text, as it was pasted.
    addresses: String,
    /// The draft's posts, and what is wrong with the addresses. None if either has changed.
    posts: Option<(Vec<Post>, Option<String>)>,
    /// The post that the main button copies.
    next: usize,
    /// One that is to be copied as soon as the draft has caught up with the story.
    wanted: Option<usize>,
}

impl PostScreen {
    /// Opens on the last turn in which anything happened.
    pub(crate) fn new(shell: &mut Shell, battle: &Battle) -> Self {
        let beats = shell.notices.check(media::beats(battle)).unwrap_or_default();
        Self {
            turn: Some(beats.last().map_or(0, |beat| beat.turn)),
            place: shell.context().data(|data| data.get_temp(Id::NULL)).unwrap_or_default(),
            covers_tags: true,
            beats: (battle.revision(), beats),
            editor: BeatEditor::default(),
            recipe: None,
            drafting: Job::default(),
            draft: None,
            addresses: String::new(),
            posts: None,
            next: 0,
            wanted: None,
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { battle, .. }: &OpenBattle) {
        self.catch_up(shell, battle);
        let count = self.posts.as_ref().map_or(1, |(posts, _)| posts.len());
        let next =
            if count > 1 { format!("Copy part {} of {count}", self.next + 1) } else { "Copy the post".to_owned() };
        match (HeaderBar { back: "Battle", title: "Post", next: &next, why_disabled: None })
            .show(ui, |ui| self.scope(ui, battle))
        {
            Some(HeaderButton::Back) => shell.go_to(Route::Resume),
            Some(HeaderButton::Next) => self.wanted = Some(self.next),
            None => {}
        }
        forms::side_panel(ui, "post", |ui| self.side(ui, shell));
        forms::page(ui, 640.0, |ui| self.story(ui, shell, battle));
        if self.wanted.is_some() && !self.drafting.is_running() {
            ui.ctx().request_repaint();
        }
    }

    /// Brings the beats, the draft and the posts up to date, and then copies any post that is wanted.
    fn catch_up(&mut self, shell: &mut Shell, battle: &Arc<Battle>) {
        if self.beats.0 != battle.revision() {
            self.beats = (battle.revision(), shell.notices.check(media::beats(battle)).unwrap_or_default());
        }
        let recipe = Recipe::new(battle, self.turn, self.covers_tags);
        let is_lacking = self.wanted.is_some() && self.draft.is_none() && !self.drafting.is_running();
        if is_lacking || self.recipe.as_ref() != Some(&recipe) {
            self.drafting = Draft::start(shell.context(), battle, &recipe);
            self.recipe = Some(recipe);
        }
        if let Some(drafted) = self.drafting.poll() {
            (self.draft, self.posts) = (shell.notices.check(drafted), None);
        }
        if let (Some(Draft { report, .. }), None) = (&self.draft, &self.posts) {
            let read = Some(self.addresses.trim()).filter(|it| !it.is_empty()).map(|it| Addresses::read(it, report));
            let (addresses, problem) = match read.unwrap_or(Ok(Addresses::default())) {
                Ok(addresses) => (addresses, None),
                Err(why) => (Addresses::default(), Some(why.to_string())),
            };
            (self.posts, self.next) = (Some((report.posts(self.place, &addresses), problem)), 0);
        }
        if let Some(index) = self.wanted.take_if(|_| !self.drafting.is_running() && !shell.is_waiting())
            && let Some((posts, _)) = &self.posts
            && let Some(post) = posts.get(index)
        {
            shell.context().copy_text(post.text.clone());
            let what = if posts.len() > 1 { format!("Part {}", index + 1) } else { "The post".to_owned() };
            shell.notices.info(format!("{what} is on the clipboard"));
            self.next = (index + 1) % posts.len();
        }
    }

    fn scope(&mut self, ui: &mut Ui, battle: &Battle) {
        let last = self.beats.1.last().map_or(0, |beat| beat.turn).max(battle.game().turn().round);
        let name = |turn: Option<u32>| match turn {
            None => "The whole battle".to_owned(),
            Some(0) => "Deployment".to_owned(),
            Some(turn) => format!("Turn {turn}"),
        };
        let before = self.turn;
        let list = |ui: &mut Ui| {
            for turn in std::iter::once(None).chain((0..=last).rev().map(Some)) {
                ui.selectable_value(&mut self.turn, turn, name(turn));
            }
        };
        egui::ComboBox::from_id_salt("turn")
            .selected_text(name(before))
            .show_ui(ui, list)
            .response
            .accessible_name("Which turn");
        if self.turn != before {
            (self.draft, self.posts) = (None, None);
            self.addresses.clear();
        }
        if widgets::pick(ui, &mut self.place, Place::VARIANTS.iter().map(|&place| (place, place.to_string()))) {
            ui.data_mut(|data| data.insert_temp(Id::NULL, self.place));
            self.posts = None;
        }
    }

    fn side(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.label(theme::heading("Pictures"));
        ui.checkbox(&mut self.covers_tags, "Paint out the tags");
        let Some(draft) = self.draft.as_ref().filter(|_| !self.drafting.is_running()) else {
            if self.drafting.show(ui) {
                (self.draft, self.posts, self.wanted) = (None, None, None);
            }
            return;
        };
        draft.report.notes.iter().for_each(|note| forms::warning(ui, note));
        if ui.button("Show the pictures' files").on_hover_text(draft.pictures_folder.display().to_string()).clicked() {
            shell.notices.check(forms::reveal(&draft.pictures_folder));
        }
        let how = match self.place {
            Place::Discord => "Drag each part's pictures into its message. Or, if they are on an image host,",
            Place::Forum | Place::Reddit => "Drag them all to an image host, and",
        };
        widgets::note(ui, format!("{how} paste the links that it gives here. Until then the post only names them."));
        widgets::section(ui, "Addresses");
        if widgets::paste_area(ui, "Addresses", "https://…", &mut self.addresses).changed() {
            self.posts = None;
            ui.ctx().request_repaint();
        }
        let Some((posts, problem)) = &self.posts else { return };
        problem.iter().for_each(|why| forms::problem(ui, why));
        ui.add_space(8.0);
        ui.label(theme::heading("Text"));
        for (index, post) in posts.iter().enumerate() {
            forms::card(ui, posts.len() > 1 && index == self.next, |ui| {
                ui.horizontal(|ui| {
                    if ui.small_button("Copy").accessible_name(format!("Copy part {}", index + 1)).clicked() {
                        self.wanted = Some(index);
                    }
                    widgets::note(
                        ui,
                        format!("{} of {} characters", post.text.chars().count(), self.place.most_characters()),
                    );
                });
                ui.label(egui::RichText::new(post.text.chars().take(SHOWN_CHARACTERS).collect::<String>()).size(12.0));
                if !post.pictures.is_empty() {
                    widgets::note(ui, format!("With {}", text::listed(&post.pictures)));
                }
            });
        }
    }

    fn story(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle) {
        widgets::note(ui, "Type over any paragraph. All that you change is kept with the battle.");
        let (turn, hint) = (self.turn, "Your introduction");
        let introduction =
            |ui: &mut Ui| widgets::edit_area(ui, "Introduction", hint, battle.story_edits().introduction(turn));
        if let Some(text) = ui.push_id(turn, introduction).inner {
            shell.send(Command::EditStory(StoryEdit::Introduction { turn, text }));
        }
        let mut pictures = self.draft.iter().flat_map(Draft::pictures).peekable();
        let beats = self.beats.1.iter().filter(|beat| turn.is_none_or(|turn| turn == beat.turn));
        for (number, beat) in (1..).zip(beats) {
            let is_own = |picture: &media::Illustration| picture.beat == Some(beat.edit.first);
            let has_own = self.draft.iter().flat_map(Draft::pictures).any(|(picture, _)| is_own(picture));
            // Whatever is not a beat's comes before the next one that is, and the first picture before them all.
            while let Some((picture, shown)) = pictures.next_if(|(it, _)| !is_own(it) && (has_own || is_opening(it))) {
                shown.show(ui, &picture.caption, &mut shell.notices);
            }
            let own: Vec<_> = std::iter::from_fn(|| pictures.next_if(|(picture, _)| is_own(picture))).collect();
            if let Some(edit) =
                ui.push_id(beat.edit.first.0, |ui| self.editor.show(ui, shell, battle, (number, beat), &own)).inner
            {
                shell.send(Command::EditStory(StoryEdit::Beat(edit)));
            }
        }
        pictures.for_each(|(picture, shown)| _ = shown.show(ui, &picture.caption, &mut shell.notices));
    }
}

fn is_opening(picture: &media::Illustration) -> bool {
    picture.name.starts_with("001-table")
}
