//! The guided first battle. Its lessons follow what has happened, so that Undo, or a move of the player's own, never
//! leaves it stuck.

use battle::Origin;
use rules::{Event, Need, Piece};
use serde::Serialize;

use crate::card_parts::{Button, ButtonKind};
use crate::{Intent, Mode, PlayState};

/// One step of the tutorial, as it stands now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TutorialView {
    /// Which lesson this is, from 1, and how many there are.
    pub progress: (usize, usize),
    /// What it teaches.
    pub title: &'static str,
    /// What to do.
    pub text: &'static str,
    /// The ways on, and out.
    pub buttons: Vec<Button>,
}

struct Lesson {
    title: &'static str,
    task: Task,
    /// What is said first.
    opening: &'static str,
}

enum Task {
    /// Wait for the camera to see a move.
    Watch,
    Attack(Attack),
    EndTurn,
    /// There is nothing left to do.
    Read,
}

struct Attack {
    /// The name of the sample's piece that makes it; none for any of the side that goes second.
    by: Option<&'static str>,
    /// What is said while that is selected with its squad, if it should be alone.
    with_squad: Option<&'static str>,
    /// What is said while it is selected as it should be,
    aiming: &'static str,
    /// while its card is up,
    rolling: &'static str,
    /// and while its result is.
    closing: &'static str,
}

const FIRST_SHOOTER: &str = "Deadeye";

const LESSONS: [Lesson; 7] = [
    Lesson {
        title: "Move the bricks",
        task: Task::Watch,
        opening: "You play on a real table, and brikscope watches. Look at Blue's squad at the front: a player is about to move it.",
    },
    Lesson {
        title: "Shoot",
        opening: "The camera saw the bricks move, and measured each move. Now attack: click Deadeye, in the yellow ring.",
        task: Task::Attack(Attack {
            by: Some(FIRST_SHOOTER),
            with_squad: Some("One click picks a whole squad. Click Deadeye again to pick him alone."),
            aiming: "The white circle is his rifle's range. Each number is his chance to kill that enemy. Click an enemy.",
            rolling: "The card says which die to roll. Throw a real one, type its face and press Enter; or press Space to have it rolled.",
            closing: "A shot must hit, and then its damage must beat the armor. The card shows the sums, and Why? opens the rules.",
        }),
    },
    Lesson {
        title: "Throw a grenade",
        opening: "A bomb on a ring means explosives. Click Boomer, in the yellow ring.",
        task: Task::Attack(Attack {
            by: Some("Boomer"),
            with_squad: None,
            aiming: "Press Throw Hefty Grenade on his card. Then point inside the white circle to see whom the blast would catch, and click.",
            rolling: "Orange rings show the blast, and the card names anyone it catches, friends too. Click elsewhere to aim again, or press Space.",
            closing: "At your own table you would now take away any dead, and tick them off on the card. If you regret anything, Undo takes it back.",
        }),
    },
    Lesson {
        title: "Fire a volley",
        opening: "Lines tie each squad together, and a squad can fire as one. Click Dash, in the yellow ring.",
        task: Task::Attack(Attack {
            by: Some("Dash"),
            with_squad: None,
            aiming: "Click a red trooper. The squad shares its shots out over his squad, for the most kills.",
            rolling: "The card gives the odds of the whole volley, and the dice for it. Press Space.",
            closing: "The shots play out in order, and the card sums them up.",
        }),
    },
    Lesson {
        title: "End the turn",
        task: Task::EndTurn,
        opening: "Faint rings have acted. Blue's others could still attack, but you need not use them all: press End turn, at the top right.",
    },
    Lesson {
        title: "Play by keyboard",
        opening: "It is Red's turn, and you need no mouse. Press W to pick Red's next squad.",
        task: Task::Attack(Attack {
            by: None,
            with_squad: None,
            aiming: "Tab goes through the targets, nearest first. Press Enter on the one you want.",
            rolling: "Press Space to roll.",
            closing: "To move a piece without a camera, drag it or use the arrows. A side makes all its moves before it attacks.",
        }),
    },
    Lesson {
        title: "That is all it takes",
        task: Task::Read,
        opening: "The last side standing wins. Point at a stat to have it explained, search the book under Rules, or press F1 for every key. For a battle of your own, choose Home in the menu at the top left.",
    },
];

fn named<'a>(play: &'a PlayState, name: &str) -> Option<&'a Piece> {
    play.game().pieces().find(|piece| piece.name == name)
}

/// Whether the side that goes first is still in its first turn.
fn is_first_go(play: &PlayState) -> bool {
    let turn = play.game().turn();
    turn.round == 1 && named(play, FIRST_SHOOTER).is_some_and(|piece| piece.side == turn.side)
}

impl Attack {
    fn piece<'a>(&self, play: &'a PlayState) -> Option<&'a Piece> {
        named(play, self.by?)
    }

    fn is_over(&self, play: &PlayState) -> bool {
        let status = &play.summary.status;
        match self.piece(play) {
            Some(piece) => !is_first_go(play) || !status.waiting.contains(&piece.id),
            None => is_first_go(play) || play.game().turn().round > 1 || !status.acted.is_empty(),
        }
    }

    fn is_in(&self, play: &PlayState, events: &[Event]) -> bool {
        let by = self.piece(play).map(|piece| piece.id);
        events
            .iter()
            .any(|event| matches!(event, Event::Attack { attacker, .. } if by.is_none_or(|by| by == *attacker)))
    }

    /// What to do now, unless it is still to pick the piece.
    fn step(&self, play: &PlayState) -> Option<&'static str> {
        let is_held = play.mode.pieces().iter().any(|&held| self.piece(play).is_none_or(|piece| piece.id == held));
        Some(match (&play.mode, play.need()) {
            (Mode::Proposing(_), _) if play.info.breaks_rules() => {
                "An amber card breaks a rule, and says which. Players may agree to go on anyway; for now, click another target."
            }
            (Mode::Proposing(_), _) => self.rolling,
            (_, Some(Need::Rolls(_))) => "The card wants more dice. Type their faces and press Enter, or press Space.",
            (_, Some(Need::Question(_))) => {
                "The rules leave this to a player. Answer on the card, or press Space for the usual answer."
            }
            _ if is_held => self.with_squad.filter(|_| play.mode.pieces().len() > 1).unwrap_or(self.aiming),
            _ => return None,
        })
    }
}

impl Lesson {
    fn is_over(&self, play: &PlayState) -> bool {
        match &self.task {
            Task::Watch => play.battle.history().any(|line| line.origin == Origin::Camera),
            Task::Attack(attack) => {
                attack.is_over(play)
                    && play.last_action.result(&play.battle).is_none_or(|it| !attack.is_in(play, &it.events))
            }
            Task::EndTurn => !is_first_go(play),
            Task::Read => false,
        }
    }

    fn attack(&self) -> Option<&Attack> {
        if let Task::Attack(attack) = &self.task { Some(attack) } else { None }
    }
}

/// The first lesson that has been neither done nor skipped, with its index.
fn lesson(play: &PlayState) -> Option<(usize, &'static Lesson)> {
    LESSONS.iter().enumerate().skip(play.tutorial?).find(|(_, lesson)| !lesson.is_over(play))
}

/// The piece that the tutorial wants clicked.
pub(crate) fn pointed_out(play: &PlayState) -> Option<&Piece> {
    let attack = lesson(play)?.1.attack().filter(|attack| !attack.is_over(play))?;
    attack.piece(play).filter(|_| attack.step(play).is_none_or(|step| Some(step) == attack.with_squad))
}

impl TutorialView {
    pub(crate) fn of(play: &PlayState) -> Option<Self> {
        let (index, lesson) = lesson(play)?;
        let leave = Button::new(ButtonKind::Quiet, "Leave the tutorial", Intent::Tutorial(None)).help("Key: Esc");
        let skip = Button::new(ButtonKind::Quiet, "Skip", Intent::Tutorial(Some(index + 1)));
        let (text, buttons) = match &lesson.task {
            Task::Attack(attack) if attack.is_over(play) => (
                attack.closing,
                vec![Button::new(ButtonKind::Primary, "Next lesson", Intent::Dismiss).key("Enter"), leave],
            ),
            Task::Attack(attack) => (attack.step(play).unwrap_or(lesson.opening), vec![skip, leave]),
            Task::Watch | Task::EndTurn => (lesson.opening, vec![skip, leave]),
            Task::Read => {
                (lesson.opening, vec![Button::new(ButtonKind::Primary, "Play on", Intent::Tutorial(None)).key("Enter")])
            }
        };
        Some(Self { progress: (index + 1, LESSONS.len()), title: lesson.title, text, buttons })
    }
}
