//! Minifigs, vehicles, buildings and loose things.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabletop::{Build, Degrees, Footprint, Inches, Measured, Offset, Outline, Point, Pose};
use text::Key;

use crate::model::{Mark, Marks, Region, SideId, Values};

/// A piece's number in its battle. Formatting it into a [`Phrase`](crate::Phrase) stands for the piece's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(pub u32);

impl fmt::Display for PieceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{#{}}}", self.0)
    }
}

/// What sort of thing a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A minifig or a creature.
    Figure,
    /// A ground vehicle.
    Vehicle,
    /// A vehicle that can fly.
    Flyer,
    /// A base, wall or emplacement.
    Building,
    /// Something loose: a dropped weapon, a brick, a wreck.
    Object,
}

/// Whether a piece is still in the fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    /// Up and about.
    #[default]
    Standing,
    /// Knocked down or overturned, but alive.
    Down,
    /// Dead or destroyed.
    Dead,
}

/// Where a piece is: the centre of its feet or underside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// Its place and heading.
    pub pose: Pose,
    /// The bound on its place; zero when a player put it there.
    pub error: Inches,
}

impl Placement {
    /// A placement that a player or a rule chose.
    pub fn exact(at: Point, heading: Degrees) -> Self {
        Self { pose: Pose { at, heading }, error: Inches::ZERO }
    }
}

/// A weapon, a piece of gear or a fitting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Its key in the catalogue.
    pub key: Key,
    /// What is attached to it: ammunition, a scope, a turret.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Key>,
    /// Its own typed values, such as `facing` or an agreed `cost`.
    #[serde(rename = "figures", default, skip_serializing_if = "Values::is_empty")]
    pub stats: Values,
}

impl Item {
    /// The plain item.
    pub fn new(key: &str) -> Self {
        Self { key: key.into(), ..Self::default() }
    }
}

/// What a piece is built as, in its ruleset's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Design {
    /// The troop type, vehicle class or building.
    pub unit: Key,
    /// What it carries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    /// Its typed values.
    #[serde(rename = "figures", default, skip_serializing_if = "Values::is_empty")]
    pub stats: Values,
}

impl Design {
    /// A `unit` with plain `items`.
    pub fn new(unit: &str, items: &[&str]) -> Self {
        Self { unit: unit.into(), items: items.iter().map(|key| Item::new(key)).collect(), stats: Values::new() }
    }
}

/// One thing in the battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Its number.
    pub id: PieceId,
    /// What the players call it.
    pub name: String,
    /// Its owner; none for neutrals and scenery.
    pub side: Option<SideId>,
    /// What sort of thing it is.
    pub kind: Kind,
    /// What it is built as.
    pub design: Design,
    /// What it cost, in points.
    pub cost: f64,
    /// Its squad's name, which is unique within a side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub squad: Option<String>,
    /// The box that it fills; none for a piece that is measured as a point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub footprint: Option<Footprint>,
    /// Where it is; none until it is put on the table. A piece aboard another is where that one is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
    /// Whether it is still in the fight.
    #[serde(default)]
    pub condition: Condition,
    /// The vehicle, building or figure that carries it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aboard: Option<PieceId>,
    /// Whether it stands on a tagged base, which keeps other figures at arm's length.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub based: bool,
    /// What the ruleset remembers about it.
    #[serde(default, skip_serializing_if = "Marks::is_empty")]
    pub marks: Marks,
}

/// The corners of each hole that has been broken in a wall or a building. They turn and move with it.
pub(crate) const HOLES: Mark<Vec<Vec<Offset>>> = Mark::new("holes");

/// Figures on tagged bases touch at this distance: a base's width, and half an inch between the two.
const BASED_REACH: Inches = Inches(1.26 + 0.5);

impl Piece {
    /// A nameless piece of no side that cost nothing, not yet on the table.
    pub(crate) fn new(id: PieceId, kind: Kind, design: Design, footprint: Option<Footprint>) -> Self {
        Self {
            id,
            name: String::new(),
            side: None,
            kind,
            design,
            cost: 0.0,
            squad: None,
            footprint,
            placement: None,
            condition: Condition::Standing,
            aboard: None,
            based: false,
            marks: Marks::default(),
        }
    }

    /// Whether it is not dead.
    pub fn is_alive(&self) -> bool {
        self.condition != Condition::Dead
    }

    /// The centre of its feet or underside.
    pub fn at(&self) -> Option<Point> {
        Some(self.placement?.pose.at)
    }

    /// The ground that it covers, if it has a footprint and a place.
    pub fn outline(&self) -> Option<Outline> {
        Some(self.footprint?.outline(self.placement?.pose))
    }

    /// The holes that have been broken in it.
    pub fn holes(&self) -> Vec<Outline> {
        let Some(Placement { pose, .. }) = self.placement else { return Vec::new() };
        let outline = |hole: Vec<Offset>| Outline(hole.into_iter().map(|corner| pose.point(corner)).collect());
        self.marks.get(&HOLES).into_iter().map(outline).collect()
    }

    /// What its holes leave of its outline.
    pub fn standing_parts(&self) -> Vec<Outline> {
        match (self.outline(), self.holes()) {
            (Some(whole), holes) if !holes.is_empty() => {
                Region::under([&whole]).without(&Region::under(&holes)).parts()
            }
            (whole, _) => Vec::from_iter(whole),
        }
    }

    /// The box that its model is drawn and followed as. A figure on a round base has none, and is still a figure.
    pub fn hull(&self) -> Option<Footprint> {
        self.footprint.filter(|footprint| self.kind != Kind::Figure || footprint.build != Build::Round)
    }

    /// Its point nearest to `from`: its feet, its hull at the height of its underside, or any point of the rest.
    pub fn nearest(&self, from: Point) -> Option<Point> {
        let pose = self.placement?.pose;
        let Some(footprint) = self.footprint else { return Some(pose.at) };
        let is_whole = self.kind == Kind::Building || footprint.build != Build::Hull;
        let z = if is_whole { from.z.max(pose.at.z).min(pose.at.z + footprint.height) } else { pose.at.z };
        Some(footprint.nearest(pose, from).at_height(z))
    }

    /// The ends of the shortest line from this piece to `other`.
    pub fn line_to(&self, other: &Self) -> Option<(Point, Point)> {
        let between = |from: Point| {
            let from = self.nearest(other.nearest(from)?)?;
            Some((from, other.nearest(from)?))
        };
        let corners = |piece: &Self| piece.footprint.filter(|it| it.build != Build::Round).and(piece.outline());
        match (corners(self), corners(other)) {
            (None, _) => between(self.at()?),
            (_, None) => between(self.nearest(other.at()?)?),
            // Two boxes are nearest at a corner of one of them.
            (Some(own), Some(theirs)) => {
                let lines = own.0.into_iter().chain(theirs.0).filter_map(between);
                lines.min_by(|a, b| a.0.distance(a.1).0.total_cmp(&b.0.distance(b.1).0))
            }
        }
    }

    /// The distance to `other`, unrounded, with both pieces' errors.
    pub fn distance_to(&self, other: &Self) -> Option<Measured> {
        let (from, to) = self.line_to(other)?;
        let error = Inches(self.placement?.error.0.hypot(other.placement?.error.0));
        Some(Measured { value: from.distance(to), error })
    }

    /// The distance at which this piece and `other` touch, given a ruleset's own `reach`.
    pub(crate) fn touching_distance(&self, other: &Self, reach: Inches) -> Inches {
        if self.based && other.based { reach.max(BASED_REACH) } else { reach }
    }
}
