//! The state of a battle: the fold of its events.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rpds::RedBlackTreeMapSync;
use tabletop::{Inches, Point};
use text::Key;

use crate::model::{
    Bounded, Event, HOLES, Kind, LazyIndex, Marks, Phrase, Piece, PieceId, Placement, Score, Settings, Side, SideId,
    Solid, Target, Terrain, TerrainId, Turn,
};

/// A battle at one moment. Cloning it is cheap, since pieces are shared until they change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    settings: Arc<Settings>,
    sides: BTreeMap<SideId, Side>,
    pieces: RedBlackTreeMapSync<PieceId, Piece>,
    /// The pieces that are buildings, so that finding them need not look at every piece.
    buildings: Arc<BTreeSet<PieceId>>,
    /// Each carrier with each piece aboard it, so that finding a crew need not either.
    loads: Arc<BTreeSet<(PieceId, PieceId)>>,
    terrain: Arc<BTreeMap<TerrainId, Terrain>>,
    pub(crate) solids: LazyIndex<Solid>,
    spots: LazyIndex<Spot>,
    turn: Turn,
    scores: Arc<Vec<Score>>,
    winners: Option<Vec<SideId>>,
    /// Removed pieces as they last were, for the story.
    departed: RedBlackTreeMapSync<PieceId, Piece>,
    pub(crate) marks: Marks,
    numbering: Option<Arc<Numbering>>,
}

/// A circle that holds a piece, or what it is aboard.
#[derive(Debug)]
struct Spot {
    piece: PieceId,
    centre: Point,
    radius: Inches,
}

impl Bounded for Spot {
    fn corners(&self) -> impl Iterator<Item = Point> {
        let Self { centre, radius, .. } = *self;
        [-radius, radius].map(|by| Point { x: centre.x + by, y: centre.y + by, ..centre }).into_iter()
    }
}

/// The numbers for what an order adds when it is settled again in the middle of a story.
#[derive(Debug, PartialEq)]
struct Numbering {
    /// Those that it used before, by which the later lines know what it added.
    pieces: Vec<PieceId>,
    terrain: Vec<TerrainId>,
    /// The first that no later line uses.
    first_free: (PieceId, TerrainId),
}

impl Game {
    /// The most sides that a battle has.
    pub const MOST_SIDES: usize = 6;

    /// An empty table under these settings.
    pub fn new(settings: Settings) -> Self {
        Self { settings: Arc::new(settings), ..Self::default() }
    }

    /// What the players agreed to play.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The sides, in order of joining.
    pub fn sides(&self) -> impl Iterator<Item = (SideId, &Side)> {
        self.sides.iter().map(|(&id, side)| (id, side))
    }

    /// One side.
    pub fn side(&self, id: SideId) -> Option<&Side> {
        self.sides.get(&id)
    }

    /// The side with this name, or this number from 1; none for `nobody`.
    pub(crate) fn side_named(&self, typed: &str) -> Result<Option<SideId>, String> {
        let key = Key::new(typed);
        let by_number = self.sides().find(|(id, _)| key.parse() == Ok(u16::from(id.0) + 1));
        match by_number.or_else(|| self.sides().find(|(_, side)| Key::new(&side.name) == key)) {
            Some((id, _)) => Ok(Some(id)),
            None if matches!(key.as_str(), "nobody" | "none" | "neutral") => Ok(None),
            None => {
                Err(text::unknown("side", typed, self.sides().map(|(_, side)| side.name.as_str()).chain(["nobody"])))
            }
        }
    }

    /// Every piece, the dead included, in order of joining.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.values()
    }

    /// One piece.
    pub fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.get(&id)
    }

    /// How far a piece's box, or its carrier's, reaches from its centre.
    pub(crate) fn extent(&self, piece: &Piece) -> Inches {
        let boxes = [Some(piece), piece.aboard.and_then(|id| self.piece(id))].into_iter().flatten();
        let diagonals = boxes.filter_map(|it| it.footprint).map(|it| Inches(it.length.0.hypot(it.width.0)));
        diagonals.fold(Inches::ZERO, Inches::max) / 2.0
    }

    /// Every piece that is within `radius` of `centre` as seen from above, or whose carrier is, and a few others.
    pub(crate) fn pieces_near(&self, centre: Point, radius: Inches) -> impl Iterator<Item = &Piece> {
        let spot = |piece: &Piece| Some(Spot { piece: piece.id, centre: piece.at()?, radius: self.extent(piece) });
        let spots = self.spots.get(|| self.pieces().filter_map(spot).collect());
        spots.near(centre, radius).filter_map(|spot| self.piece(spot.piece))
    }

    /// The piece that a target is, if it is one.
    pub(crate) fn targeted(&self, target: Target) -> Option<&Piece> {
        self.piece(target.piece()?)
    }

    /// The pieces that are buildings.
    pub(crate) fn buildings(&self) -> impl Iterator<Item = &Piece> {
        self.buildings.iter().filter_map(|&id| self.piece(id)).filter(|piece| piece.kind == Kind::Building)
    }

    /// The pieces directly aboard `carrier`.
    pub fn aboard(&self, carrier: PieceId) -> impl Iterator<Item = &Piece> {
        self.loads.range((carrier, PieceId(0))..=(carrier, PieceId(u32::MAX))).filter_map(|&(_, id)| self.piece(id))
    }

    /// Every piece that is aboard another, in order of joining.
    pub(crate) fn carried(&self) -> impl Iterator<Item = &Piece> {
        self.loads.iter().map(|&(_, id)| id).collect::<BTreeSet<_>>().into_iter().filter_map(|id| self.piece(id))
    }

    /// A side's pieces, the dead included.
    pub(crate) fn of_side(&self, side: SideId) -> impl Iterator<Item = &Piece> {
        self.pieces().filter(move |piece| piece.side == Some(side))
    }

    /// The members of a piece's squad, the dead included; a piece with no squad is alone in its own.
    pub fn squad_of<'a>(&'a self, member: &'a Piece) -> impl Iterator<Item = &'a Piece> {
        self.pieces().filter(|piece| {
            piece.id == member.id
                || (member.squad.is_some() && piece.squad == member.squad && piece.side == member.side)
        })
    }

    /// What a piece's squad is called: `Alpha`, or `Red's Alpha` if another side has one of that name.
    pub fn squad_name(&self, member: &Piece) -> Option<String> {
        let squad = member.squad.as_ref()?;
        let has_namesake = self.pieces().any(|other| other.squad == member.squad && other.side != member.side);
        let owner = member.side.and_then(|side| self.side(side)).filter(|_| has_namesake);
        Some(owner.map_or_else(|| squad.clone(), |side| format!("{} {squad}", text::possessive(&side.name))))
    }

    /// The terrain.
    pub fn terrain(&self) -> &BTreeMap<TerrainId, Terrain> {
        &self.terrain
    }

    /// Whose go it is.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// The points that have been scored for good, in order.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// Who won, once the battle has ended.
    pub fn winners(&self) -> Option<&[SideId]> {
        self.winners.as_deref()
    }

    /// Whether two owners are the same side or of one team. Neutrals are nobody's allies.
    pub fn are_allies(&self, a: Option<SideId>, b: Option<SideId>) -> bool {
        let team = |side: Option<SideId>| self.side(side?)?.team;
        a.is_some() && (a == b || (team(a).is_some() && team(a) == team(b)))
    }

    /// This game, for settling again the order that gave `events`, in a story that has since come to `last`. What the
    /// order adds is numbered as it was then, and anything more takes no number that a later line uses.
    pub fn numbering_as(&self, events: &[Event], last: &Self) -> Self {
        let (mut pieces, mut terrain) = (Vec::new(), Vec::new());
        for event in events {
            match event {
                Event::Added { piece } => pieces.push(piece.id),
                Event::Terrain { id, terrain: Some(_) } if !self.terrain.contains_key(id) => terrain.push(*id),
                _ => {}
            }
        }
        let numbering = Numbering { pieces, terrain, first_free: (last.next_piece(), last.next_terrain()) };
        Self { numbering: Some(Arc::new(numbering)), ..self.clone() }
    }

    /// The number for the next new piece.
    pub(crate) fn next_piece(&self) -> PieceId {
        let last = self.pieces.keys().next_back().max(self.departed.keys().next_back());
        let next = PieceId(last.map_or(1, |id| id.0.saturating_add(1)));
        let Some(numbering) = &self.numbering else { return next };
        let is_free = |id: &PieceId| !self.pieces.contains_key(id) && !self.departed.contains_key(id);
        numbering.pieces.iter().copied().find(is_free).unwrap_or(next.max(numbering.first_free.0))
    }

    /// The number for the next new terrain feature.
    pub fn next_terrain(&self) -> TerrainId {
        let next = TerrainId(self.terrain.keys().next_back().map_or(1, |id| id.0.saturating_add(1)));
        let Some(numbering) = &self.numbering else { return next };
        let is_free = |id: &TerrainId| !self.terrain.contains_key(id);
        numbering.terrain.iter().copied().find(is_free).unwrap_or(next.max(numbering.first_free.1))
    }

    /// The number for the next new side.
    pub(crate) fn next_side(&self) -> SideId {
        SideId(self.sides.keys().next_back().map_or(0, |id| id.0.saturating_add(1)))
    }

    /// A piece's name, even after it has left.
    pub fn name(&self, id: PieceId) -> &str {
        self.last_known(id).map_or("someone", |piece| &piece.name)
    }

    /// A piece as it is, or as it was when it left.
    pub fn last_known(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.get(&id).or_else(|| self.departed.get(&id))
    }

    /// A phrase with today's names in it.
    pub fn say(&self, phrase: &Phrase) -> String {
        let mut parts = phrase.0.split("{#");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').and_then(|(id, rest)| Some((id.parse().ok()?, rest))) {
                Some((id, rest)) => text.extend([self.name(PieceId(id)), rest]),
                None => text.extend(["{#", part.strip_prefix('#').unwrap_or(part)]),
            }
        }
        text
    }

    /// Folds in one event. An event about a piece that is not there does nothing.
    pub fn apply(&mut self, event: &Event) {
        self.forget_indexes(event);
        match event {
            Event::Agreed { settings } => self.settings = Arc::new(settings.clone()),
            Event::Side { id, side } => {
                self.sides.insert(*id, side.clone());
            }
            Event::Added { piece } => self.add(piece),
            Event::Removed { piece } => self.remove(*piece),
            Event::Renamed { piece, name } => self.edit(*piece, |piece| piece.name.clone_from(name)),
            Event::Assigned { piece, side, squad } => {
                self.edit(*piece, |piece| {
                    piece.side = *side;
                    piece.squad.clone_from(squad);
                });
            }
            Event::Redesigned { piece, design } => self.edit(*piece, |piece| piece.design.clone_from(design)),
            Event::Resized { piece, footprint } => self.edit(*piece, |piece| piece.footprint = *footprint),
            Event::Based { piece, based } => self.edit(*piece, |piece| piece.based = *based),
            Event::Placed { piece, to } => self.place(*piece, *to),
            Event::Moved { piece, to, .. } => self.place(*piece, Some(*to)),
            Event::Boarded { piece, carrier } => self.board(*piece, *carrier),
            Event::Became { piece, condition, .. } => self.edit(*piece, |piece| piece.condition = *condition),
            Event::Marked { piece: Some(piece), mark, value } => {
                self.edit(*piece, |piece| piece.marks.set(mark, value))
            }
            Event::Marked { piece: None, mark, value } => self.marks.set(mark, value),
            Event::Terrain { id, terrain } => self.draw(*id, terrain.as_ref()),
            Event::Turn { turn } => {
                self.turn = turn.clone();
                self.winners = None;
            }
            Event::Scored { score } => Arc::make_mut(&mut self.scores).push(score.clone()),
            Event::Ended { winners } => self.winners = Some(winners.clone()),
            Event::Attack { .. }
            | Event::Blast { .. }
            | Event::Rolled { .. }
            | Event::Thrown { .. }
            | Event::Answered { .. }
            | Event::Outcome { .. }
            | Event::Waived { .. }
            | Event::MarkedByHand
            | Event::Said { .. } => {}
        }
    }

    /// Drops each index that an event is about to outdate.
    fn forget_indexes(&mut self, event: &Event) {
        let has_box = |id: &PieceId| self.piece(*id).is_some_and(|piece| piece.footprint.is_some());
        let is_flyer = |id: &PieceId| self.piece(*id).is_some_and(|piece| piece.kind == Kind::Flyer);
        let (solids, spots) = match event {
            Event::Agreed { .. } | Event::Terrain { .. } => (true, false),
            Event::Resized { .. } => (true, true),
            Event::Added { piece } => (piece.footprint.is_some() || has_box(&piece.id), true),
            Event::Placed { piece, .. } | Event::Moved { piece, .. } | Event::Boarded { piece, .. } => {
                (has_box(piece), true)
            }
            Event::Removed { piece } => (has_box(piece) || self.aboard(*piece).next().is_some(), false),
            Event::Became { piece, .. } | Event::Redesigned { piece, .. } => (has_box(piece), false),
            // Only its ruleset knows which marks keep a flyer in the air.
            Event::Marked { piece: Some(piece), mark, .. } => (mark == HOLES.name || is_flyer(piece), false),
            _ => (false, false),
        };
        if solids {
            self.solids = LazyIndex::default();
        }
        if spots {
            self.spots = LazyIndex::default();
        }
    }

    fn add(&mut self, piece: &Piece) {
        if piece.kind == Kind::Building {
            Arc::make_mut(&mut self.buildings).insert(piece.id);
        }
        self.load(piece.id, piece.aboard);
        self.pieces.insert_mut(piece.id, piece.clone());
    }

    /// Keeps `loads` true for a piece that is about to be aboard `carrier`.
    fn load(&mut self, id: PieceId, carrier: Option<PieceId>) {
        let old = self.piece(id).and_then(|piece| piece.aboard);
        if old != carrier {
            let loads = Arc::make_mut(&mut self.loads);
            if let Some(old) = old {
                loads.remove(&(old, id));
            }
            loads.extend(carrier.map(|carrier| (carrier, id)));
        }
    }

    fn draw(&mut self, id: TerrainId, feature: Option<&Terrain>) {
        let terrain = Arc::make_mut(&mut self.terrain);
        match feature {
            Some(feature) => terrain.insert(id, feature.clone()),
            None => terrain.remove(&id),
        };
    }

    fn edit(&mut self, id: PieceId, change: impl FnOnce(&mut Piece)) {
        if let Some(piece) = self.pieces.get_mut(&id) {
            change(piece);
        }
    }

    fn riders(&self, carrier: PieceId) -> Vec<PieceId> {
        self.aboard(carrier).map(|piece| piece.id).collect()
    }

    /// Puts a piece somewhere, with everything that it carries.
    fn place(&mut self, id: PieceId, to: Option<Placement>) {
        let mut moving = vec![id];
        let mut next = 0;
        while let Some(&piece) = moving.get(next) {
            self.edit(piece, |piece| piece.placement = to);
            let riders: Vec<PieceId> = self.riders(piece).into_iter().filter(|rider| !moving.contains(rider)).collect();
            moving.extend(riders);
            next += 1;
        }
    }

    fn board(&mut self, id: PieceId, carrier: Option<PieceId>) {
        self.load(id, if self.pieces.contains_key(&id) { carrier } else { None });
        self.edit(id, |piece| piece.aboard = carrier);
        if let Some(carrier) = carrier.and_then(|carrier| self.piece(carrier)) {
            self.place(id, carrier.placement);
        }
    }

    fn remove(&mut self, id: PieceId) {
        for rider in self.riders(id) {
            self.board(rider, None);
        }
        self.load(id, None);
        if let Some(piece) = self.piece(id).cloned() {
            self.departed.insert_mut(id, piece);
            self.pieces.remove_mut(&id);
        }
    }
}

impl<'a> Extend<&'a Event> for Game {
    fn extend<T: IntoIterator<Item = &'a Event>>(&mut self, events: T) {
        events.into_iter().for_each(|event| self.apply(event));
    }
}
