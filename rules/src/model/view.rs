//! What a ruleset tells the players, as data that the window and the video draw without knowing the ruleset.

use serde::{Deserialize, Serialize};
use tabletop::{Degrees, Inches, Measured, Outline, Point, Reach};

use crate::model::{Chance, CloseCall, CloseCalls, Field, Game, Objection, Odds, Order, Phrase, PieceId, Region, Roll};

/// Something drawn flat on the table, or in the air between two points.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields are plain geometry")]
pub enum Shape {
    /// A level circle.
    Ring { centre: Point, radius: Inches },
    /// A slice of a level circle, `half_angle` either side of `heading`.
    Sector { centre: Point, radius: Inches, heading: Degrees, half_angle: Degrees },
    /// A line through these points.
    Path(Vec<Point>),
    /// A line with a head at `to`.
    Arrow { from: Point, to: Point },
    /// A polygon.
    Area(Outline),
    /// Ground of any shape, drawn at this height.
    Ground(Region, Inches),
}

/// What a guide means, which decides how it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// How far a piece can move.
    Move,
    /// How far a weapon reaches, or where it points.
    Range,
    /// An inner range band.
    ShortRange,
    /// A band of a blast.
    Blast,
    /// A tie between pieces, or how far an ability reaches.
    Link,
    /// Where something may go: a deployment strip, a landing spot.
    Zone,
    /// Danger, or something amiss.
    Warning,
}

/// A shape with its meaning.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Guide {
    /// What to draw.
    pub shape: Shape,
    /// What it means.
    pub role: Role,
    /// A few words beside it, or nothing.
    pub label: String,
}

impl Shape {
    /// Makes a range that is measured from a height into the part of the table that it covers, which may be none.
    pub(crate) fn lay_on_the_table(&mut self) {
        if let Self::Ring { centre, radius } | Self::Sector { centre, radius, .. } = self {
            *radius = Inches((radius.0.powi(2) - centre.z.0.powi(2)).max(0.0).sqrt());
            centre.z = Inches::ZERO;
        }
    }
}

impl Guide {
    /// A labelled shape.
    pub fn new(role: Role, shape: Shape, label: impl Into<String>) -> Self {
        Self { shape, role, label: label.into() }
    }

    /// A labelled ring.
    pub fn ring(role: Role, centre: Point, radius: Inches, label: impl Into<String>) -> Self {
        Self::new(role, Shape::Ring { centre, radius }, label)
    }
}

/// Whether a badge is good news for its piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    /// Neither good nor bad: `landed`.
    Plain,
    /// To its advantage: `unseen`.
    Good,
    /// To its cost: `smoking`.
    Bad,
}

/// A word or two that stays by a piece: `smoking`, `3 HP`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Badge {
    /// The words.
    pub text: String,
    /// Whether they are good news.
    pub tone: Tone,
}

/// What sets a piece apart, shown as an icon on its ring. The first are the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "`meaning` has the words for each")]
pub enum Insignia {
    Hero,
    Ninja,
    Medic,
    Scout,
    Mechanic,
    Technician,
    Robot,
    Pilot,
    Worker,
    Flyer,
    WeaponLost,
    Load,
    Explosive,
    Radio,
}

impl Insignia {
    /// What it says of a piece.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Hero => "hero",
            Self::Ninja => "ninja",
            Self::Medic => "medik",
            Self::Scout => "scout",
            Self::Mechanic => "mechanic",
            Self::Technician => "technik",
            Self::Robot => "robot",
            Self::Pilot => "pilot or driver",
            Self::Worker => "laborer",
            Self::Flyer => "flyer",
            Self::WeaponLost => "has lost a weapon",
            Self::Load => "carries something",
            Self::Explosive => "has explosives",
            Self::Radio => "has a radio",
        }
    }

    /// Those of `all` that apply.
    pub(crate) fn among<const N: usize>(all: [(bool, Self); N]) -> impl Iterator<Item = Self> {
        all.into_iter().filter_map(|(applies, insignia)| applies.then_some(insignia))
    }
}

/// How much more harm a piece can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct HitPoints {
    /// Those that it has now.
    pub left: u32,
    /// Those that it has unharmed.
    pub all: u32,
}

/// What there is to know about one piece now.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PieceInfo {
    /// Its stats and weapons, as label and value.
    pub stats: Vec<(String, String)>,
    /// Its lasting states.
    pub badges: Vec<Badge>,
    /// Its role, and what it has or has lost.
    pub insignia: Vec<Insignia>,
    /// Its hit points, where the rules count any.
    pub hit_points: Option<HitPoints>,
    /// What to draw while it is selected: its ranges, arcs and links.
    pub guides: Vec<Guide>,
    /// How far it may still move.
    pub move_left: Option<Inches>,
}

/// Where the battle stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Status {
    /// What the side to act does in this part of the turn, in a sentence.
    pub cue: &'static str,
    /// The pieces that could still act in this go.
    pub waiting: Vec<PieceId>,
    /// The pieces that have acted, which are drawn dim.
    pub acted: Vec<PieceId>,
    /// What paper forgets: time bombs, lost radios, unused feats.
    pub reminders: Vec<Phrase>,
    /// What is always drawn: deployment strips, melee locks.
    pub guides: Vec<Guide>,
}

/// What an offered order still needs pointing at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    /// Nothing: it is whole, and has no objection.
    Nothing,
    /// An enemy as a rule, though any piece or terrain can be picked.
    Enemy,
    /// Any piece.
    Piece,
    /// A spot on the table, or a piece.
    Spot,
    /// A terrain feature.
    Terrain,
}

/// An order that a piece or a side could give now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AvailableOrder {
    /// The button's text.
    pub label: Phrase,
    /// The order, but for its target.
    pub order: Order,
    /// What it still needs pointing at.
    pub aim: Aim,
    /// Whether it is nearly always possible and seldom wanted, so that a menu can fold it away.
    pub is_minor: bool,
}

impl AvailableOrder {
    /// An offer of `order`, which is then pointed at whatever `aim` says.
    pub fn new(label: impl Into<Phrase>, order: Order, aim: Aim) -> Self {
        Self { label: label.into(), order, aim, is_minor: false }
    }
}

/// An attack as it would be made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AttackPreview {
    /// The weapon's name.
    pub weapon: String,
    /// The ends of the line that is measured.
    pub line: (Point, Point),
    /// Its length.
    pub distance: Measured,
    /// How far the weapon reaches.
    pub limit: Option<Inches>,
    /// Its odds were it made, objections or not; none where the rules give none.
    pub odds: Option<Odds>,
}

impl AttackPreview {
    /// Whether the target is in range.
    pub fn reach(&self) -> Reach {
        self.limit.map_or(Reach::Within, |limit| self.distance.reach(limit))
    }

    /// How its range will be settled under `policy`, if that is too close to call.
    pub fn close_call(&self, policy: CloseCalls) -> Option<CloseCall> {
        policy.call(self.distance, self.limit?)
    }

    /// Whether it will be ruled out of range under `policy`, unless a tape says otherwise.
    pub fn is_probably_too_far(&self, policy: CloseCalls) -> bool {
        self.close_call(policy) == Some(CloseCall::Taped { is_likely_within: false })
    }
}

/// One piece as the target of an offered order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TargetView {
    /// The piece.
    pub piece: PieceId,
    /// Why it is not a legal target; empty if it is.
    pub objections: Vec<Objection>,
    /// The attack on it, if the order is one.
    pub preview: Option<AttackPreview>,
}

/// A line of a card's small print. Its chances are kept apart from its facts, since some groups hide the odds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Note {
    /// The facts: `Bob counters with Cutlass`. It is empty in a note that gives only odds.
    pub text: Phrase,
    /// Each chance, with what it is the chance of: `to kill Ann`.
    pub odds: Vec<(Chance, Phrase)>,
}

impl Note {
    pub(crate) fn with_chance(mut self, chance: Chance, of: impl Into<Phrase>) -> Self {
        self.odds.push((chance, of.into()));
        self
    }

    /// The line with today's names in it, and its odds if they are shown; none if that leaves nothing to say.
    pub fn say(&self, game: &Game, shows_odds: bool) -> Option<String> {
        let mut parts = vec![game.say(&self.text)];
        if shows_odds {
            parts.extend(self.odds.iter().map(|(chance, of)| format!("{} {}", chance.percent(), game.say(of))));
        }
        parts.retain(|part| !part.is_empty());
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

impl<T: Into<Phrase>> From<T> for Note {
    fn from(text: T) -> Self {
        Self { text: text.into(), odds: Vec::new() }
    }
}

/// Everything that players need to decide on one order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Card {
    /// The order in plain speech: `Ann shoots Bob with a Gyro Rifle`.
    pub title: Phrase,
    /// Chips and other options. Setting a field's key in the order's options changes it.
    pub fields: Vec<Field>,
    /// Small print: further odds, and walls that shield.
    pub notes: Vec<Note>,
    /// What to draw while the card is up, such as blast rings.
    pub guides: Vec<Guide>,
    /// Everyone it may harm.
    pub caught: Vec<PieceId>,
    /// Why it breaks the rules.
    pub objections: Vec<Objection>,
    /// The attack, if it is one.
    pub preview: Option<AttackPreview>,
    /// The ids of the rules that apply, beyond those of its objections and its roll.
    pub rules: Vec<&'static str>,
    /// What else than a death the players can mark as its result, with no dice: a breach, or a Ker-Pow! result.
    pub results: Option<Field>,
    /// The first dice that it asks for.
    pub roll: Option<Roll>,
}
