//! The ways to finish a roll: throw real dice for the camera, type them, leave it to the program, or mark the result.

use rules::{Event, Game, Handful, PieceId, Roll};

use super::read_dice;
use crate::card_parts::{
    Block, Button, ButtonKind, CardInput, Ink, Layout, TextSize, button, finish, line, note, row, text,
};
use crate::mode::distinct;
use crate::{Intent, Mode, PlayState, Proposal, Setting, words};

/// A die with more sides than this is typed, and has no row of faces to click.
const MOST_FACES_SHOWN: u16 = 12;
/// The same on a phone, where typing is slower.
const MOST_FACES_TAPPED: u16 = 20;
const MOST_DICE_SHOWN: usize = 24;
/// With more dice than this, a sum has no room beside them.
const MOST_BESIDE_A_SUM: usize = 3;
const MOST_THUMBNAILS: usize = 7;
const MOST_BESIDE_AN_INSTRUCTION: usize = 2;
/// The letters of an instruction that fit across a card.
const ONE_LINE: usize = 22;

/// What to roll, large, and the ways to finish. Where the dice can harm, `mark` is the button that does without them.
pub(super) fn ask(play: &PlayState, rolls: &[Roll], mark: Option<Block>) -> Vec<Block> {
    let handfuls = Handful::all(rolls);
    let mut blocks: Vec<Block> = handfuls.iter().map(|one| handful(play.game(), one, handfuls.len() == 1)).collect();
    blocks.extend(read_dice::so_far(play));
    let hint = match (play.sides().len(), handfuls.len()) {
        (1, _) => "The face, then Enter",
        (_, 1) => "The faces in one run, then Enter",
        _ => "Handful by handful, then Enter",
    };
    let can_tap_all = play.sides().iter().all(|sides| sides.unsigned_abs() <= MOST_FACES_TAPPED.into());
    if play.seat().is_none() || !can_tap_all {
        blocks.push(Block::Input(Setting::Faces, CardInput::Faces { hint, typed: play.drafts.faces.clone() }));
    }
    let roll = if play.begun().is_some() { "Roll the rest" } else { "Roll for me" };
    let other_way = if play.has_all_dice() && play.throw.kept().next().is_some() {
        let has_no_spare = play.throw.kept().all(|die| die.place.is_some());
        blocks.extend(has_no_spare.then(|| finish(play, "Go on with these", Intent::EnterFaces)));
        None
    } else if play.drafts.faces.is_some() {
        blocks.extend(typed_so_far(play));
        Some(button(ButtonKind::Plain, roll, Intent::Roll))
    } else {
        blocks.push(finish(play, roll, Intent::Roll));
        let start_typing = Intent::Set(Setting::Faces, String::new());
        let label = if play.seat().is_some() { "Tap in dice" } else { "Type dice" };
        Some(Button::new(ButtonKind::Plain, label, start_typing).help("Or just start typing the faces").into())
    };
    blocks.push(row(other_way.into_iter().chain(mark)));
    blocks.extend(read_dice::offer(play));
    blocks
}

/// Who rolls and what for, and the dice with their target number. Among others it has its owners' pictures.
fn handful(game: &Game, Handful { rolls, .. }: &Handful, is_alone: bool) -> Block {
    let mut instruction = Roll::instruction(rolls);
    if is_alone && instruction.len() > ONE_LINE {
        instruction = Roll::instruction_clauses(rolls).join(",\n");
    }
    let owners: Vec<PieceId> = distinct(rolls.iter().filter_map(|roll| roll.piece));
    let victims: Vec<PieceId> = distinct(rolls.iter().filter_map(|roll| roll.victim));
    let side = owners.first().and_then(|&owner| game.piece(owner)?.side);
    let (mut what, has_target) = (rolls[0].what_for(), rolls[0].target().is_some());
    if !victims.is_empty() {
        what += &format!(" to {}", words::names(game, &victims));
    }
    let bonus = if rolls[0].is_bonus { " a top face's bonus" } else { "" };
    let who = match owners[..] {
        [] => (has_target || rolls[0].is_bonus).then(|| format!("Anyone rolls{bonus} {what}")),
        _ if side.is_none() => Some(format!("Anyone rolls{bonus} {what} ({})", words::names(game, &owners))),
        _ => {
            let (side, owners) = (words::side(game, side), words::names(game, &owners));
            Some(format!("{side} {}{bonus} {what} ({owners})", ::text::agreeing(side, "rolls", "roll")))
        }
    };
    let mut blocks = Vec::from_iter(who.map(|who| text(TextSize::Small, Ink::Plain, who)));
    let has_room_beside = instruction.len() <= ONE_LINE && owners.len() <= MOST_BESIDE_AN_INSTRUCTION;
    let instruction = text(if is_alone { TextSize::Large } else { TextSize::Heading }, Ink::Accent, instruction);
    let thumbnails = owners.into_iter().take(MOST_THUMBNAILS).map(Block::Thumbnail);
    blocks.extend(match (is_alone, has_room_beside) {
        (true, _) => vec![instruction],
        (false, true) => vec![line([instruction].into_iter().chain(thumbnails))],
        (false, false) => vec![instruction, line(thumbnails)],
    });
    Block::Group(Layout::Tight, blocks)
}

/// The button that leads to a `proposal` whose dead are marked by hand.
pub(super) fn mark_button(proposal: Proposal) -> Block {
    let intent = Intent::Enter(Mode::Proposing(proposal));
    Button::new(ButtonKind::Plain, "Just mark the result", intent).help("Key: K").key("K").into()
}

/// The dice that have been typed, and the faces of the next one to click.
fn typed_so_far(play: &PlayState) -> Vec<Block> {
    let sides = play.sides_to_type();
    let faces = match play.typed_faces() {
        Ok(faces) => faces,
        Err(why) => return vec![text(TextSize::Small, Ink::Warning, why)],
    };
    let mut blocks = Vec::new();
    if !faces.is_empty() {
        let missing = sides.len() - faces.len();
        let progress = note(if missing == 0 { "Press Enter".to_owned() } else { format!("{missing} more") });
        let again = Intent::Set(Setting::Faces, String::new());
        let again = play.seat().map(|_| button(ButtonKind::Small, "Start again", again));
        blocks.push(row(dice(sides.iter().copied(), &faces).chain([progress]).chain(again)));
    }
    let most = if play.seat().is_some() { MOST_FACES_TAPPED } else { MOST_FACES_SHOWN };
    if let Some(&sides) = sides.get(faces.len())
        && let Ok(last) = u16::try_from(sides.abs())
        && last <= most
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
    let ink = roll.succeeds(*total).map_or(Ink::Plain, |succeeds| if succeeds { Ink::Good } else { Ink::Muted });
    let whose = roll.piece.map(|piece| format!("{}, ", game.name(piece))).unwrap_or_default();
    let victim = roll.victim.map(|victim| format!(" to {}", game.name(victim))).unwrap_or_default();
    let sum =
        text(TextSize::Small, ink, format!("{whose}{}{victim}: {}", roll.purpose, words::sum(roll, faces, *total)));
    let parts = dice(roll.dice.each_of(faces).into_iter(), faces).chain([sum]);
    Some(if faces.len() > MOST_BESIDE_A_SUM { row(parts) } else { line(parts) })
}
