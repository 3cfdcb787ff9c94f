//! The three ways to finish a roll: leave it to the program, type the real dice, or just mark the result.

use rules::{Event, Game, Roll};

use crate::card_parts::{Block, Button, ButtonKind, CardInput, Ink, TextSize, button, note, row, text};
use crate::{Intent, Mode, PlayState, Proposal, Setting, typed_dice};

/// A die with more sides than this is typed, and has no row of faces to click.
const MOST_FACES_SHOWN: u16 = 12;
const MOST_DICE_SHOWN: usize = 24;
/// The letters of an instruction that fit across a card.
const ONE_LINE: usize = 22;

/// What to roll, large, and the ways to finish. Where the dice can harm, `mark` is the button that does without them.
pub(super) fn ask(play: &PlayState, rolls: &[Roll], mark: Option<Block>) -> Vec<Block> {
    let mut instruction = Roll::instruction(rolls);
    if instruction.len() > ONE_LINE {
        instruction = Roll::instruction_clauses(rolls).join(",\n");
    }
    let sides = typed_dice::sides(rolls);
    let hint = if sides.len() == 1 { "The face, then Enter" } else { "The faces in one run, then Enter" };
    let input = Block::Input(Setting::Faces, CardInput::Faces { hint, typed: play.drafts.faces.clone() });
    let mut blocks = vec![text(TextSize::Large, Ink::Accent, instruction), input];
    let other_way = match &play.drafts.faces {
        Some(typed) => {
            blocks.extend(typed_so_far(typed, &sides));
            button(ButtonKind::Plain, "Roll for me", Intent::Roll)
        }
        None => {
            blocks.push(button(ButtonKind::Finish, "Roll for me", Intent::Roll));
            let start_typing = Intent::Set(Setting::Faces, String::new());
            Button::new(ButtonKind::Plain, "Type dice", start_typing).help("Or just start typing the faces").into()
        }
    };
    blocks.push(row([other_way].into_iter().chain(mark)));
    blocks
}

/// The button that leads to a `proposal` whose dead are marked by hand.
pub(super) fn mark_button(proposal: Proposal) -> Block {
    let intent = Intent::Enter(Mode::Proposing(proposal));
    Button::new(ButtonKind::Plain, "Just mark the result", intent).help("Key: K").key("K").into()
}

/// The dice that have been typed, and the faces of the next one to click.
fn typed_so_far(typed: &str, sides: &[i32]) -> Vec<Block> {
    let faces = match typed_dice::read(typed, sides) {
        Ok(faces) => faces,
        Err(why) => return vec![text(TextSize::Small, Ink::Warning, why)],
    };
    let mut blocks = Vec::new();
    if !faces.is_empty() {
        let missing = sides.len() - faces.len();
        let progress = note(if missing == 0 { "Press Enter".to_owned() } else { format!("{missing} more") });
        blocks.push(row(dice(sides.iter().copied(), &faces).chain([progress])));
    }
    if let Some(&sides) = sides.get(faces.len())
        && let Ok(last @ ..=MOST_FACES_SHOWN) = u16::try_from(sides.abs())
    {
        let die = |face| button(ButtonKind::Die(sides, face), format!("Die {face}"), Intent::AddFace(face));
        blocks.push(row((1..=last).map(die)));
    }
    blocks
}

fn dice(sides: impl Iterator<Item = i32>, faces: &[u16]) -> impl Iterator<Item = Block> {
    sides.zip(faces).take(MOST_DICE_SHOWN).map(|(sides, &face)| Block::Die { sides, face })
}

/// An event's dice and what they came to, if it is a roll.
pub(super) fn rolled(game: &Game, event: &Event) -> Option<Block> {
    let Event::Rolled { roll, faces, total } = event else { return None };
    let ink = roll.need.map_or(Ink::Plain, |need| if *total >= need { Ink::Good } else { Ink::Muted });
    let need = roll.need.map(|need| format!(", need {need}")).unwrap_or_default();
    let sum = text(TextSize::Small, ink, format!("{} = {total}{need}", purpose(game, roll)));
    Some(row(dice(roll.dice.each(), faces).chain([sum])))
}

/// `Ann: to hit`.
pub(super) fn purpose(game: &Game, roll: &Roll) -> String {
    roll.piece.map_or_else(|| roll.purpose.clone(), |piece| format!("{}: {}", game.name(piece), roll.purpose))
}
