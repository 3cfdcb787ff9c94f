//! The part of a card that shows the dice which a picture has given, and lets any be corrected.

use crate::card_parts::{Block, Button, ButtonKind, Ink, Layout, TextSize, button, line, note, row, text};
use crate::throw::ReadDie;
use crate::{DisplayOptions, Intent, Link, PlayState};

/// Up to so many dice each have their other faces beside them. Of more, the sure ones have them behind a fold.
const MOST_ROWS: usize = 6;

/// The dice that have been read, and what is still wanted.
pub(super) fn so_far(play: &PlayState) -> Vec<Block> {
    let dice: Vec<(usize, &ReadDie)> = play.throw.read.iter().enumerate().filter(|(_, die)| !die.is_dropped).collect();
    if dice.is_empty() {
        let is_declared = play.seat().is_none() || play.battle.pending().is_some();
        let is_looking = is_watching(play) && play.wanted_throw().is_some() && is_declared;
        return Vec::from_iter(is_looking.then(|| note("Throw where the camera can see, and it reads the dice.")));
    }
    let (sure, unsure): (Vec<_>, Vec<_>) = dice.iter().partition(|(_, die)| play.face_of(die).1);
    let rows = |dice: &[(usize, &ReadDie)]| dice.iter().map(|&(index, die)| faces(play, index, die)).collect();
    let missing = play.places_to_type().len().saturating_sub(play.typed_faces().map_or(0, |faces| faces.len()));
    let spare = dice.iter().filter(|(_, die)| die.place.is_none()).count();
    let (ink, state) = match (spare, missing) {
        (1.., _) => (Ink::Warning, format!("{spare} too many. Drop any that is not of this throw.")),
        _ if dice.iter().any(|(_, die)| play.face_of(die).0.is_none()) => {
            (Ink::Warning, "Is the emblem a 1 or a 6? It is asked only once.".to_owned())
        }
        _ if !unsure.is_empty() => (Ink::Warning, play.gesture("Click the right face beside each question mark.")),
        (_, 1..) => (Ink::Plain, format!("{} read, and {missing} more to come.", dice.len())),
        _ if play.is_about_to_go_on() => (Ink::Good, "All read: going on in a moment.".to_owned()),
        _ => (Ink::Good, play.gesture("All read. Click another face to correct one.")),
    };
    let mut blocks = vec![text(TextSize::Small, ink, state)];
    if dice.len() <= MOST_ROWS {
        blocks.push(Block::Group(Layout::Tight, rows(&dice)));
    } else {
        blocks.push(row(sure.iter().filter_map(|(_, die)| Some(Block::Die { sides: 6, face: play.face_of(die).0? }))));
        blocks.extend([Block::Group(Layout::Tight, rows(&unsure)), Block::Fold("Correct a die", rows(&sure))]);
    }
    let wait = play.is_about_to_go_on().then(|| button(ButtonKind::Small, "Wait", Intent::HoldDice));
    blocks.push(line(wait.into_iter().chain([button(ButtonKind::Small, "Forget these dice", Intent::LookAfresh)])));
    blocks
}

fn is_watching(play: &PlayState) -> bool {
    play.camera.is_live && play.camera.has_table
}

/// One die as it was read, and each face that it can be given.
fn faces(play: &PlayState, index: usize, die: &ReadDie) -> Block {
    let ((read, is_sure), number) = (play.face_of(die), index + 1);
    let pick = |face: u16| {
        let button = Button::new(ButtonKind::SmallDie(face), "", Intent::CorrectDie(index, Some(face)));
        Block::from(button.named(format!("Make die {number} a {face}")))
    };
    let mark = if is_sure { note("→") } else { text(TextSize::Strong, Ink::Warning, "?") };
    let drop = Button::new(ButtonKind::SmallIcon, "×", Intent::CorrectDie(index, None));
    let drop = drop.help("Not a die of this throw").named(format!("Drop die {number}"));
    let shown = read.map_or_else(|| note("Emblem"), |face| Block::Die { sides: 6, face });
    let others = (1..=6).filter(|&face| if read.is_none() && die.seen.is_sure { face % 5 == 1 } else { true });
    line([shown, mark].into_iter().chain(others.map(pick)).chain([drop.into()]))
}

/// What the camera can do for this roll.
pub(super) fn offer(play: &PlayState) -> Vec<Block> {
    let mut numerals: Vec<i32> = play.sides().iter().map(|sides| sides.abs()).filter(|&sides| sides != 6).collect();
    numerals.sort_unstable();
    numerals.dedup();
    let is_watching = is_watching(play);
    let mut ways = Vec::new();
    if play.seat().is_some() {
        // The host's window reads dice, and only for an order that has been declared.
        let can_declare = is_watching && play.wanted_throw().is_some() && play.battle.pending().is_none();
        ways.extend(can_declare.then(|| button(ButtonKind::Plain, "Throw for the camera", Intent::Confirm)));
    } else if is_watching && play.wants_pips() {
        let toggled = DisplayOptions { ignore_dice: !play.options.ignore_dice, ..play.options };
        let chip = Button::new(ButtonKind::Chip(toggled.ignore_dice), "Camera reads dice", Intent::Display(toggled));
        ways.push(chip.help("Switch it off to toy with dice in peace").into());
    }
    ways.extend(
        play.wants_pips().then(|| button(ButtonKind::Plain, "From a photo", Intent::Open(Link::DicePhotograph))),
    );
    let kinds: Vec<String> = numerals.iter().map(|sides| format!("d{sides}")).collect();
    let only_pips = play.gesture(&format!("The camera reads only pips: type or click the {}.", kinds.join(" and ")));
    std::iter::once(row(ways)).chain((is_watching && !kinds.is_empty()).then(|| note(only_pips))).collect()
}
