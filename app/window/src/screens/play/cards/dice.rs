//! The three ways to finish a roll: leave it to the program, type the real dice, or just mark the result.

use battle::Command;
use egui::{Event, Label, RichText, Sense, Ui};
use rules::{Answer, Game, Roll};

use super::Drafts;
use crate::screens::play::controls::{faces_box, struck};
use crate::screens::play::parts;
use crate::{theme, widgets};

/// A die with more sides than this is typed, and has no row of faces to click.
const MOST_FACES_SHOWN: u16 = 12;
const MOST_DICE_SHOWN: usize = 24;
/// The letters of an instruction that fit across a card.
const ONE_LINE: usize = 22;

/// How the players chose to finish.
pub(super) enum Finish {
    /// This command gives the dice.
    Dice(Command),
    /// They will say who died.
    Mark,
}

/// Shows what to roll, large, and the ways to finish. Marking the result is one of them if the dice `can_harm`.
pub(super) fn ask(ui: &mut Ui, rolls: &[Roll], can_harm: bool, drafts: &mut Drafts) -> Option<Finish> {
    let mut instruction = Roll::instruction(rolls);
    if instruction.len() > ONE_LINE {
        instruction = instruction.replacen(", need", ",\nneed", 1);
    }
    ui.add(Label::new(theme::heading(instruction).size(23.0).color(theme::ACCENT)).wrap());
    let sides: Vec<i32> = rolls.iter().flat_map(|roll| roll.dice.each()).collect();
    if drafts.faces.is_none() && !ui.ctx().text_edit_focused() {
        drafts.faces = ui.input_mut(take_digits);
        if drafts.faces.is_some() {
            // Whatever Tab had reached lets go, so that the box takes the rest of the faces and Enter.
            ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        }
    }
    let mut finish = None;
    // Space in an empty box still means "roll for me".
    let is_blank = drafts.faces.as_ref().is_some_and(|typed| typed.trim().is_empty());
    if is_blank && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Space)) {
        return Some(Finish::Dice(Command::RollForMe));
    }
    if let Some(typed) = &mut drafts.faces {
        finish = type_faces(ui, &sides, typed).map(|faces| Finish::Dice(Command::Answer(Answer::Faces(faces))));
    }
    let is_typing = drafts.faces.is_some();
    if !is_typing && parts::finish(ui, "Roll for me") {
        finish = Some(Finish::Dice(Command::RollForMe));
    }
    parts::row(ui, |ui| {
        if is_typing && ui.button("Roll for me").clicked() {
            finish = Some(Finish::Dice(Command::RollForMe));
        }
        if !is_typing && ui.button("Type dice").on_hover_text("Or just start typing the faces").clicked() {
            drafts.faces = Some(String::new());
        }
        if can_harm && wants_to_mark(ui) {
            finish = Some(Finish::Mark);
        }
    });
    finish
}

pub(super) fn wants_to_mark(ui: &mut Ui) -> bool {
    ui.button("Just mark the result").on_hover_text("Key: K").clicked() || struck(ui, egui::Key::K)
}

/// Takes any digits that were just typed.
fn take_digits(input: &mut egui::InputState) -> Option<String> {
    let is_digits =
        |event: &mut Event| matches!(event, Event::Text(text) if text.chars().all(|one| one.is_ascii_digit()));
    let text = |event| if let Event::Text(text) = event { text } else { String::new() };
    Some(input.events.extract_if(.., is_digits).map(text).collect::<String>()).filter(|digits| !digits.is_empty())
}

/// The box for faces, with dice to click. Returns the faces once all are given.
fn type_faces(ui: &mut Ui, sides: &[i32], typed: &mut String) -> Option<Vec<u16>> {
    let hint = if sides.len() == 1 { "The face, then Enter" } else { "The faces in one run, then Enter" };
    let id = faces_box();
    if ui.memory(|memory| memory.has_focus(id)) {
        // Letters are the play screen's keys, here as anywhere.
        ui.input_mut(|input| {
            input.events.retain(|event| !matches!(event, Event::Text(text) if text.contains(char::is_alphabetic)))
        });
    }
    let edit = egui::TextEdit::singleline(typed).id(id).hint_text(hint).margin(egui::vec2(8.0, 8.0)).char_limit(2000);
    let response = ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Dice faces");
    let (is_entered, is_left) = (widgets::entered(&response), response.lost_focus());
    if ui.memory(|memory| memory.focused().is_none()) && (is_entered || !is_left) {
        response.request_focus();
    }
    let mut faces = match read_faces(typed, sides) {
        Ok(faces) => faces,
        Err(why) => {
            widgets::remark(ui, why, theme::WARN);
            return None;
        }
    };
    if !faces.is_empty() {
        parts::row(ui, |ui| {
            for (&sides, &face) in sides.iter().zip(&faces).take(MOST_DICE_SHOWN) {
                parts::die(ui, sides, face, 24.0, Sense::hover());
            }
            let missing = sides.len() - faces.len();
            ui.label(theme::muted(if missing == 0 { "Press Enter".to_owned() } else { format!("{missing} more") }));
        });
    }
    let clicked = sides.get(faces.len()).and_then(|&sides| click_face(ui, sides));
    if let Some(face) = clicked {
        faces.push(face);
        *typed = faces.iter().map(|face| format!("{face} ")).collect();
        egui::TextEdit::store_state(ui.ctx(), id, egui::text_edit::TextEditState::default());
    }
    (faces.len() == sides.len() && (is_entered || clicked.is_some())).then_some(faces)
}

fn click_face(ui: &mut Ui, sides: i32) -> Option<u16> {
    let last = u16::try_from(sides.abs()).ok().filter(|&last| last <= MOST_FACES_SHOWN)?;
    parts::row(ui, |ui| (1..=last).filter(|&face| parts::die(ui, sides, face, 40.0, Sense::click()).clicked()).last())
}

/// Reads the first faces of dice with these `sides`. Small dice need no spaces between them, and a d10's 0 is its 10.
fn read_faces(typed: &str, sides: &[i32]) -> Result<Vec<u16>, String> {
    let mut faces = Vec::new();
    for mut word in typed.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty())
    {
        if !word.bytes().all(|letter| letter.is_ascii_digit()) {
            return Err(format!("\"{word}\" is not a face; type numbers only"));
        }
        while !word.is_empty() {
            let too_many = || format!("That is too many faces; give {}", sides.len());
            let highest = sides.get(faces.len()).ok_or_else(too_many)?.unsigned_abs();
            let length = match highest {
                10 if word.starts_with("10") => 2,
                ..=10 => 1,
                _ => word.len(),
            };
            let (digits, rest) = word.split_at(length);
            let face = digits.parse::<u16>().ok().map(|face| if (face, highest) == (0, 10) { 10 } else { face });
            let face = face.filter(|&face| (1..=highest).contains(&face.into()));
            faces.push(face.ok_or_else(|| format!("A d{highest} cannot show {digits}; give 1 to {highest}"))?);
            word = rest;
        }
    }
    Ok(faces)
}

/// The rolls among `events`, a line each.
pub(super) fn rolled(ui: &mut Ui, game: &Game, events: &[rules::Event]) {
    for event in events {
        let rules::Event::Rolled { roll, faces, total } = event else { continue };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
            for (sides, &face) in roll.dice.each().zip(faces).take(MOST_DICE_SHOWN) {
                parts::die(ui, sides, face, 22.0, Sense::hover());
            }
            let colour = roll.need.map_or(theme::TEXT, |need| if *total >= need { theme::GOOD } else { theme::MUTED });
            let need = roll.need.map(|need| format!(", need {need}")).unwrap_or_default();
            ui.label(RichText::new(format!(" {} = {total}{need}", purpose(game, roll))).size(13.0).color(colour));
        });
    }
}

/// `Ann: to hit`.
pub(super) fn purpose(game: &Game, roll: &Roll) -> String {
    roll.piece.map_or_else(|| roll.purpose.clone(), |piece| format!("{}: {}", game.name(piece), roll.purpose))
}

#[cfg(test)]
mod tests {
    use super::read_faces;

    #[test]
    fn faces_are_read_in_one_run_or_apart() {
        assert_eq!(read_faces("3461", &[6; 5]), Ok(vec![3, 4, 6, 1]));
        assert_eq!(read_faces(" 3, 4 ", &[6, -6]), Ok(vec![3, 4]));
        assert_eq!(read_faces("1004", &[10, 10, 6]), Ok(vec![10, 10, 4]));
        assert_eq!(read_faces("17 2", &[20, 6]), Ok(vec![17, 2]));
    }

    #[test]
    fn an_impossible_face_names_the_die() {
        assert_eq!(read_faces("37", &[6, 6]).unwrap_err(), "A d6 cannot show 7; give 1 to 6");
        assert_eq!(read_faces("123", &[6, 6]).unwrap_err(), "That is too many faces; give 2");
        assert!(read_faces("999999", &[20]).is_err() && read_faces("½", &[6]).is_err());
    }
}
