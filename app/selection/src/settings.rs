//! What each box on a card sets, and what a new value there does.

use battle::{Command, StatChange};
use rules::{Answer, Form, Measure, ObjectiveId, PieceId, TerrainId, set_value};
use serde::{Deserialize, Serialize};
use tabletop::Inches;
use text::Key;

use crate::tools::{objectives, terrain};
use crate::{Effect, Mode, PlayState};

/// The highest that a piece can be put by hand. Anything more is a slip of the keys.
const HIGHEST: Inches = Inches(240.0);

/// Something on a card that takes text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Setting {
    /// An option of the proposal. In a volley it goes to every order that has it.
    Option(Key),
    /// A stat of a piece or of its item of this index, as far as the [`Scope`] reaches.
    Stat { piece: PieceId, item: Option<usize>, key: Key },
    /// How far up a piece stands.
    Height(PieceId),
    /// The dice faces typed so far.
    Faces,
    /// The number or the words that answer the pending question.
    Answer,
    /// Do anything's line.
    Caption,
    /// The pasted orders.
    Orders,
    /// An option of the blast tool.
    Blast(Key),
    /// How many bricks high the next terrain feature is drawn.
    Bricks,
    /// A terrain feature's name.
    TerrainName(TerrainId),
    /// A terrain feature's height in bricks.
    TerrainBricks(TerrainId),
    /// An objective's name.
    ObjectiveName(ObjectiveId),
    /// What an objective is worth.
    ObjectivePoints(ObjectiveId),
    /// A zone's radius.
    ObjectiveRadius(ObjectiveId),
    /// The turn limit.
    Turns,
}

/// How far a changed stat reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// The proposed orders alone.
    #[default]
    Roll,
    /// One piece, from now on.
    Piece,
    /// Every piece of the same unit, or with the same item.
    Always,
}

/// The scope in force: with no proposal there is no roll to change.
pub(crate) fn scope(play: &PlayState) -> Scope {
    match (play.drafts.scope, &play.mode) {
        (Scope::Roll, Mode::Rest | Mode::Selected(_) | Mode::Placing(_)) => Scope::Piece,
        (scope, _) => scope,
    }
}

pub(crate) fn set(play: &mut PlayState, setting: Setting, value: String) {
    match setting {
        Setting::Option(key) => {
            let Mode::Proposing(proposal) = &mut play.mode else { return };
            for (order, card) in proposal.orders.iter_mut().zip(&play.info.cards) {
                if card.fields.iter().chain(&card.results).any(|field| field.key == key) {
                    order.options.insert(key.clone(), value.trim().to_owned());
                }
            }
        }
        Setting::Stat { piece, item, key } => match (scope(play), &mut play.mode) {
            (Scope::Roll, Mode::Proposing(proposal)) => {
                proposal.orders.iter_mut().for_each(|order| set_value(&mut order.stats, &key, &value));
            }
            (scope, _) => {
                let change = StatChange { piece, item, for_all_alike: scope == Scope::Always, key, value };
                play.send(Command::SetStat(change));
            }
        },
        Setting::Height(piece) => {
            let typed = Measure::of(play.game().settings()).read(value.trim());
            if let Some(level) = height(play, typed, "a length", HIGHEST) {
                play.send(Command::SetLevel { piece, level: Some(level) });
            }
        }
        Setting::Faces => play.drafts.faces = Some(value),
        Setting::Answer => {
            play.drafts.answer = match play.question().map(|question| &question.form) {
                Some(Form::Number(_)) => value.parse().ok().map(Answer::Number),
                _ => Some(Answer::Words(value)),
            };
        }
        Setting::Caption => play.tools.caption = value,
        Setting::Orders => play.tools.orders.text = value,
        Setting::Blast(key) => set_value(&mut play.tools.blast.options, &key, &value),
        Setting::Bricks => {
            if let Some(height) = bricks(play, &value) {
                play.tools.brush.bricks = height.0 / terrain::BRICK.0;
            }
        }
        Setting::TerrainName(id) => terrain::change(play, id, |terrain| terrain.name = value),
        Setting::TerrainBricks(id) => {
            if let Some(height) = bricks(play, &value) {
                terrain::change(play, id, |terrain| terrain.height = height.rounded());
            }
        }
        Setting::ObjectiveName(_) | Setting::ObjectivePoints(_) | Setting::ObjectiveRadius(_) | Setting::Turns => {
            objectives::set(play, &setting, &value);
        }
    }
}

/// A height that is `typed` in bricks, unless it names a unit.
fn bricks(play: &mut PlayState, typed: &str) -> Option<Inches> {
    let bricks = typed.trim().parse().ok().map(|bricks: f64| terrain::BRICK * bricks);
    let typed = bricks.or_else(|| Measure::Inches.read(typed.trim()));
    height(play, typed, "a number of bricks, or a length,", terrain::BRICK * terrain::MOST_BRICKS)
}

/// A height that could be read as `what`, or else a warning.
fn height(play: &mut PlayState, read: Option<Inches>, what: &str, most: Inches) -> Option<Inches> {
    let height = read.filter(|height| (Inches::ZERO..=most).contains(height));
    if height.is_none() {
        play.effects.push(Effect::Warn(format!("a height is {what} from 0 to {}", play.length(most))));
    }
    height
}
