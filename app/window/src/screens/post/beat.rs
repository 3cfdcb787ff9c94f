//! One beat's card: its words, whether it is hidden, and its close-ups, bubbles and portraits.

use battle::{Battle, BeatEdit, Speech, TransactionId, files};
use egui::Ui;
use media::{Beat, Illustration};
use rules::{Game, PieceId};

use crate::forms::{self, FileField, Wanted};
use crate::job::Job;
use crate::picture::Picture;
use crate::shell::Shell;
use crate::widgets;

#[derive(Default)]
pub(super) struct BeatEditor {
    /// The beat that a close-up is being chosen for, and the battle's close-ups.
    choosing: Option<(TransactionId, Vec<String>)>,
    file: FileField,
    adding: Job<String>,
    /// The beat and the speaker of a new bubble, and its words once its box has the keyboard.
    new_bubble: Option<(TransactionId, PieceId, Option<String>)>,
}

impl BeatEditor {
    /// Shows the beat of this number with its `pictures`, and gives it back if the host has changed it.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        battle: &Battle,
        (number, beat): (usize, &Beat),
        pictures: &[(&Illustration, &Picture)],
    ) -> Option<BeatEdit> {
        let (mut edit, name) = (beat.edit.clone(), format!("paragraph {number}"));
        forms::card(ui, false, |ui| {
            let words = |ui: &mut Ui| widgets::edit_area(ui, &format!("Paragraph {number}"), "", beat.text());
            if let Some(text) = ui.add_enabled_ui(!edit.is_hidden, words).inner {
                edit.text = Some(text).filter(|text| !text.trim().is_empty() && *text != beat.narrated);
            }
            widgets::wrapping_row(ui, |ui| self.buttons(ui, battle, (&name, beat), &mut edit));
            self.bubbles(ui, battle.game(), &mut edit);
            if self.choosing.as_ref().is_some_and(|(id, _)| *id == edit.first) {
                self.choose_close_up(ui, shell, battle, &mut edit);
            }
            for (picture, shown) in pictures {
                let response = shown.show(ui, &picture.caption, &mut shell.notices);
                let is_first_pinned = picture.close_up.is_some() && picture.close_up.as_ref() == edit.close_ups.first();
                let Some(speech) = edit.speech.last_mut().filter(|_| is_first_pinned) else { continue };
                widgets::note(ui, "Click the speaker in this close-up to move the last bubble there.");
                if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
                    speech.in_close_up = Some(((at - response.rect.min) / response.rect.size()).into());
                }
            }
        });
        (edit != beat.edit).then_some(edit)
    }

    fn buttons(&mut self, ui: &mut Ui, battle: &Battle, (name, beat): (&str, &Beat), edit: &mut BeatEdit) {
        let game = battle.game();
        widgets::emblem(ui, game, beat.side);
        edit.is_hidden ^= widgets::chip(ui, "Hide", edit.is_hidden).accessible_name(format!("Hide {name}")).clicked();
        if ui.button("Close-up").accessible_name(format!("Pin a close-up to {name}")).clicked() {
            let folder = files::inside(battle.folder(), media::CLOSE_UPS).ok();
            let kept = folder.and_then(|folder| vision::pictures_in(&folder).ok()).unwrap_or_default();
            let names = kept.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
            self.choosing = self.choosing.take().is_none_or(|(id, _)| id != edit.first).then_some((edit.first, names));
        }
        if let Some(piece) = piece_menu(ui, ("Bubble", &format!("Add a bubble to {name}")), game, &beat.cast) {
            self.new_bubble = Some((edit.first, piece, None));
        }
        let portrait = piece_menu(ui, ("Portrait", &format!("Add a portrait to {name}")), game, &beat.cast);
        edit.portraits.extend(portrait.filter(|piece| !edit.portraits.contains(piece)));
        if edit.text.is_some() && ui.button("Undo my words").clicked() {
            edit.text = None;
        }
        edit.portraits.retain(|&piece| {
            !ui.button(format!("× {}", game.name(piece))).on_hover_text("Take the portrait out").clicked()
        });
        edit.close_ups.retain(|file| !ui.button(format!("× {file}")).on_hover_text("Unpin it").clicked());
    }

    fn bubbles(&mut self, ui: &mut Ui, game: &Game, edit: &mut BeatEdit) {
        for (index, speech) in edit.speech.iter_mut().enumerate() {
            let name = format!("{} says", game.name(speech.piece));
            let row = |ui: &mut Ui| {
                ui.label(&name);
                let typed = widgets::edit_box(ui, &name, &speech.words, ui.available_width() - 56.0);
                if widgets::icon_button(ui, "×", "Take the bubble out").clicked() {
                    Some(String::new())
                } else {
                    typed
                }
            };
            if let Some(words) = ui.push_id(index, |ui| ui.horizontal(row).inner).inner {
                speech.words = words;
            }
        }
        if let Some((_, piece, words)) = self.new_bubble.as_mut().filter(|(id, ..)| *id == edit.first) {
            let (name, is_fresh) = (format!("{} says", game.name(*piece)), words.is_none());
            let typed = widgets::text_box(ui, &name, &format!("{name}…"), words.get_or_insert_default(), f32::INFINITY);
            if is_fresh {
                typed.request_focus();
            } else if !typed.has_focus() {
                edit.speech.push(Speech { piece: *piece, words: words.take().unwrap_or_default(), in_close_up: None });
                self.new_bubble = None;
            }
        }
        edit.speech.retain(|speech| !speech.words.trim().is_empty());
    }

    fn choose_close_up(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle, edit: &mut BeatEdit) {
        let mut chosen = self.adding.finished(&mut shell.notices);
        widgets::wrapping_row(ui, |ui| {
            for file in self.choosing.iter().flat_map(|(_, files)| files).filter(|it| !edit.close_ups.contains(it)) {
                chosen = widgets::chip(ui, file, false).clicked().then(|| file.clone()).or(chosen.take());
            }
        });
        if let Some(path) = self.file.show(ui, "Close-up", Wanted::File, Some("Pin")) {
            let folder = battle.folder().to_owned();
            self.file.typed.clear();
            self.adding = Job::start(ui.ctx(), "Adding the close-up", move |_| {
                Ok(media::add_close_up(&folder, &path)?.file_name().unwrap_or_default().display().to_string())
            });
        }
        if let Some(file) = chosen {
            edit.close_ups.extend((!edit.close_ups.contains(&file)).then_some(file));
            self.choosing = None;
        }
    }
}

/// A button with a label and a name, and under it the `cast` and then everyone else.
fn piece_menu(ui: &mut Ui, (label, name): (&str, &str), game: &Game, cast: &[PieceId]) -> Option<PieceId> {
    let others = game.pieces().map(|piece| piece.id).filter(|piece| !cast.contains(piece));
    let list = |ui: &mut Ui| cast.iter().copied().chain(others).filter(|&it| ui.button(game.name(it)).clicked()).last();
    let menu = ui.menu_button(label, |ui| {
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        egui::ScrollArea::vertical().max_height(300.0).show(ui, list).inner
    });
    menu.response.accessible_name(name);
    menu.inner.flatten()
}
