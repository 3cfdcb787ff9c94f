//! The Tome's contexts, with the measurements and small changes that all of its rules use.

use tabletop::{Degrees, Inches, Measured, Offset, Point};
use text::Key;

use super::Tome;
use super::marks::EFFORT;
use super::profile::{Profile, STORY};
use crate::kit;
use crate::kit::{Objections, Pausable, Pause, targeting};
use crate::model::{
    Answer, Choice, Condition, Design, Event, Form, Item, Kind, Phrase, Piece, PieceId, Placement, Question, Read,
    SideId, Target,
};

/// T-1.7: things that are this near are touching.
pub(super) const REACH: Inches = Inches(1.0);

/// No two things touch from further apart, whatever their bases and the camera's doubt.
const LONGEST_REACH: Inches = Inches(2.5);
/// In inches, from a hull to one who stands beside it.
const STANDING_ROOM: f64 = 0.7;

pub(super) type ReadContext<'a> = kit::ReadContext<'a, Tome>;
pub(super) type OrderContext<'a, A = Piece> = kit::OrderContext<'a, Tome, A>;
pub(super) type WriteContext<'a, 'r> = kit::WriteContext<'a, 'r, Tome>;
pub(super) type OrderKind<A = Piece> = kit::OrderKind<Tome, A>;

/// A measured line.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) length: Measured,
}

impl Span {
    /// T-1.5: distances are rounded before they are compared.
    pub(super) fn new(from: Point, to: Point, error: Inches) -> Self {
        Self { from, to, length: Measured { value: from.distance(to).rounded(), error } }
    }

    /// Whether it is `limit` long at most, with its leeway.
    pub(super) fn is_within(self, limit: Inches) -> bool {
        self.length.is_within(limit)
    }
}

/// T-1.6, rounded as T-1.5 asks. What is on the very spot is straight ahead.
pub(super) fn bearing(piece: &Piece, point: Point) -> Degrees {
    let pose = piece.placement.map(|placement| placement.pose).filter(|pose| pose.at.plan_distance(point).0 > 0.0);
    pose.map_or(Degrees(0.0), |pose| tenths(pose.bearing(point)))
}

pub(super) fn tenths(angle: Degrees) -> Degrees {
    Degrees((angle.0 * 10.0).round() / 10.0)
}

pub(super) fn heading(piece: &Piece) -> Degrees {
    piece.placement.map(|placement| placement.pose.heading).unwrap_or_default()
}

/// T-1.8: the whole stories in a drop.
pub(super) fn stories(drop: Inches) -> i32 {
    (drop.rounded().0 / STORY.0 + 1e-9).floor().clamp(0.0, 100.0) as i32
}

impl<'a> ReadContext<'a> {
    pub(super) fn profile(self, piece: &'a Piece) -> Profile<'a> {
        self.rules.profile(piece)
    }

    pub(super) fn living(self) -> impl Iterator<Item = &'a Piece> {
        self.game.pieces().filter(|piece| piece.is_alive())
    }

    /// The living minifigs.
    pub(super) fn troopers(self) -> impl Iterator<Item = &'a Piece> {
        self.living().filter(|piece| piece.kind == Kind::Figure)
    }

    pub(super) fn are_allies(self, a: &Piece, b: &Piece) -> bool {
        self.game.are_allies(a.side, b.side)
    }

    pub(super) fn are_enemies(self, a: &Piece, b: &Piece) -> bool {
        a.side.is_some() && b.side.is_some() && !self.are_allies(a, b)
    }

    pub(super) fn carrier(self, piece: &Piece) -> Option<&'a Piece> {
        self.game.piece(piece.aboard?)
    }

    /// What a piece is measured by: the vehicle or building that it is in, or else itself.
    pub(super) fn body(self, piece: &'a Piece) -> &'a Piece {
        self.carrier(piece).filter(|carrier| carrier.footprint.is_some()).unwrap_or(piece)
    }

    /// T-1.4: the shortest line from a piece to a target.
    pub(super) fn span(self, piece: &'a Piece, target: Target) -> Option<Span> {
        let own = self.body(piece);
        let Target::Piece(other) = target else {
            let ((from, to), length) = targeting::line(self.game, own, target)?;
            return Some(Span::new(self.lifted(own, from), to, length.error));
        };
        let theirs = self.body(self.game.piece(other)?);
        let (from, to) = if own.id == theirs.id { (own.at()?, own.at()?) } else { own.line_to(theirs)? };
        let error = Inches(own.placement?.error.0.hypot(theirs.placement?.error.0));
        Some(Span::new(self.lifted(own, from), self.lifted(theirs, to), error))
    }

    pub(super) fn is_within(self, piece: &'a Piece, other: &Piece, limit: Inches) -> bool {
        self.span(piece, other.id.into()).is_some_and(|span| span.is_within(limit))
    }

    /// How near a piece must be to a target to touch it.
    pub(super) fn reach(self, piece: &Piece, target: Target) -> Inches {
        self.game.targeted(target).map_or(REACH, |other| piece.touching_distance(other, REACH))
    }

    /// T-1.7: whether the target is within its reach, with no wall between.
    pub(super) fn touches(self, piece: &'a Piece, target: impl Into<Target>) -> bool {
        let target = target.into();
        let is_near = self.span(piece, target).is_some_and(|span| span.is_within(self.reach(piece, target)));
        is_near && self.barrier(piece, target).is_none()
    }

    /// What keeps a piece's hands off another.
    pub(super) fn barrier(self, piece: &Piece, target: Target) -> Option<Target> {
        self.space().barrier_between(piece, self.game.targeted(target)?)
    }

    /// Every other piece that it touches, the dead included.
    pub(super) fn touched_by(self, piece: &'a Piece) -> impl Iterator<Item = &'a Piece> {
        let hull = self.game.extent(piece);
        let near = piece.at().into_iter().flat_map(move |at| self.game.pieces_near(at, hull + LONGEST_REACH));
        near.filter(move |other| other.id != piece.id && self.touches(piece, other.id))
    }

    /// A free spot on the ground that touches a piece, by its flank if it can be; each `place` is a different one.
    pub(super) fn beside(self, piece: &Piece, place: usize) -> Option<Placement> {
        let pose = piece.placement?.pose;
        let (length, width) = piece.footprint.map_or((1.0, 0.0), |box_| (box_.length.0, box_.width.0));
        let spot =
            |ahead: f64, left: f64| pose.point(Offset { ahead: Inches(ahead), left: Inches(left), up: Inches::ZERO });
        let by_flank = |place: usize| {
            let row = (place / 2) as f64 * if place % 4 < 2 { 0.6 } else { -0.6 };
            let hand = if place.is_multiple_of(2) { 1.0 } else { -1.0 };
            spot(row.clamp(-length / 2.0, length / 2.0), (width / 2.0 + STANDING_ROOM) * hand)
        };
        let by_ends = [1.0, -1.0].map(|end| spot((length / 2.0 + STANDING_ROOM) * end, 0.0));
        let mut spots = (place..place + 8).map(by_flank).chain(by_ends);
        let at = match self.is_airborne(piece) {
            true => self.space().surface(by_flank(place).at_height(pose.at.z - Inches(0.5)), None),
            false => spots
                .find(|&at| self.space().has_room(piece, at))
                .unwrap_or_else(|| self.space().surface(pose.at, None)),
        };
        Some(Placement::exact(at, pose.heading))
    }

    pub(super) fn side_name(self, side: impl Into<Option<SideId>>) -> String {
        side.into()
            .and_then(|id| self.game.side(id))
            .map_or_else(|| "Nobody".to_owned(), |side| Phrase::escape(&side.name))
    }
}

impl<'a> OrderContext<'a> {
    /// The actor's profile.
    pub(super) fn own(self) -> Profile<'a> {
        self.view.profile(self.actor)
    }

    /// The piece that the order is aimed at.
    pub(super) fn subject(self) -> Option<&'a Piece> {
        self.view.game.piece(self.order.target_piece()?).filter(|subject| subject.id != self.actor.id)
    }

    /// The piece that the order cannot do without.
    pub(super) fn needed(self) -> Pausable<&'a Piece> {
        self.subject().ok_or_else(|| Pause::impossible("the order needs another piece as its target; name one"))
    }

    /// The piece that the order is aimed at, objecting if there is none or the actor does not touch it.
    pub(super) fn touched(self, rule: &str, found: &mut Objections) -> Option<&'a Piece> {
        found.when(self.subject().is_none(), rule, || "pick another piece");
        let subject = self.subject()?;
        found.when(!self.view.touches(self.actor, subject.id), rule, || {
            match self.barrier(self.actor, subject.id.into()) {
                Some(wall) => {
                    format!("not touching {}: {} is in the way", subject.id, targeting::name(self.game, wall))
                }
                None => format!("not touching {}", subject.id),
            }
        });
        Some(subject)
    }

    pub(super) fn words(self, option: &str) -> Option<&'a str> {
        self.order.options.text(option)
    }

    pub(super) fn choice(self, option: &str) -> Option<Key> {
        self.words(option).map(Key::new)
    }

    pub(super) fn number(self, option: &str) -> Option<f64> {
        self.order.options.number(option).filter(|&number| number >= 0.0)
    }
}

impl WriteContext<'_, '_> {
    pub(super) fn is_alive(&self, piece: PieceId) -> bool {
        self.game.piece(piece).is_some_and(Piece::is_alive)
    }

    /// Takes an action's cost off this turn's move.
    pub(super) fn exert(&mut self, piece: PieceId, inches: f64) {
        self.amend(piece, &EFFORT, |effort| *effort += Inches(inches));
    }

    /// Knocks a living piece down or stands it up.
    pub(super) fn pose(&mut self, piece: PieceId, condition: Condition) {
        if self.game.piece(piece).is_some_and(|piece| piece.is_alive() && piece.condition != condition) {
            self.emit(Event::Became { piece, condition, by: None });
        }
    }

    /// Takes a piece out of whatever carries it and puts it at `to`.
    pub(super) fn set_down(&mut self, piece: PieceId, to: Option<Placement>) {
        if self.game.piece(piece).is_some_and(|piece| piece.aboard.is_some()) {
            self.emit(Event::Boarded { piece, carrier: None });
        }
        if to.is_some() {
            self.emit(Event::Placed { piece, to });
        }
    }

    /// Brings in something that nobody paid for.
    pub(super) fn spawn(&mut self, name: &str, design: Design, side: Option<SideId>, at: Option<Placement>) -> PieceId {
        let is_free = |name: &String| self.game.pieces().all(|piece| piece.name != *name);
        let names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} {number}")));
        let mut piece = bare_piece(self.rules, self.game.next_piece(), design, at);
        piece.name = names.into_iter().find(is_free).unwrap_or_default();
        piece.side = side;
        let id = piece.id;
        self.emit(Event::Added { piece: piece.into() });
        id
    }

    /// Leaves an item lying on the table.
    pub(super) fn strew(&mut self, item: Item, at: Option<Point>) -> PieceId {
        let name = self.rules.book.item_name(&item.key);
        let design = Design { items: vec![item], ..Design::new("loose", &[]) };
        self.spawn(&name, design, None, at.map(|at| Placement::exact(at, Degrees::default())))
    }

    /// Has a side pick one of `choices`, and says which. The first is the default, and one alone is not asked about.
    pub(super) fn pick(
        &mut self,
        rule: &str,
        side: Option<SideId>,
        text: impl Into<Phrase>,
        choices: Vec<Choice>,
    ) -> Pausable<usize> {
        let [first, _, ..] = choices.as_slice() else { return Ok(0) };
        let question = Question::new(rule, text, Form::Choice(choices.clone()), Answer::Choice(first.key.clone()));
        let answer = self.ask(Question { side, ..question })?;
        Ok(choices.into_iter().position(|choice| answer == Answer::Choice(choice.key)).unwrap_or_default())
    }
}

/// A nameless piece of no side.
pub(super) fn bare_piece(tome: &Tome, id: PieceId, design: Design, placement: Option<Placement>) -> Piece {
    let profile = tome.book.profile(&design);
    let (kind, footprint) = (profile.build().kind(), profile.footprint());
    Piece { placement, ..Piece::new(id, kind, design, footprint) }
}
