//! Rings under pieces, and what is said beside them.

use rules::{Badge, Condition, Game, Kind, Piece, PieceId, Referee};
use serde::Serialize;
use tabletop::{Degrees, Footprint, Inches, MINIFIG_HEIGHT, Offset, Point, Pose};

use super::guides::circle;
use super::label::{Attachment, Label, Rank, Span};
use super::{Colour, Emblem, Ends, Layer, Livery, Overlay, Pen};
use crate::{Battle, Whereabouts};

/// Just clear of a minifig's feet and of its neighbours' on 4 x 4 bases.
const RING: Inches = Inches(0.62);
/// A piece this far up has a line down to its shadow.
const ALOFT: Inches = Inches(1.0);
/// Half the width of a minifig's body.
const BODY: Inches = Inches(0.3);
/// Labels know a hull as a grid of patches of about this size, and of no more than so many a side.
const HULL_PATCH: (Inches, f64) = (Inches(1.2), 10.0);
/// How strong a ring is that the selection does not concern.
const RECEDED: f32 = 0.4;

/// How the program knows where a piece is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RingKind {
    /// In view: a solid ring.
    #[default]
    Seen,
    /// In view and followed by its looks: a solid ring round a fine one, which shows how far out it may be.
    Followed,
    /// Hidden: a dashed ring.
    Remembered,
    /// Placed by hand: a ring with a pin.
    Pinned,
}

impl RingKind {
    /// The ring for a piece of `battle`. With no camera every piece is placed by hand, and pins would say nothing.
    pub fn of(battle: &Battle, piece: PieceId, has_camera: bool) -> Self {
        match battle.whereabouts(piece) {
            Whereabouts::Seen if battle.is_followed_by_looks(piece) => Self::Followed,
            Whereabouts::Remembered(_) | Whereabouts::Lifted(_) | Whereabouts::PutBack(_) => Self::Remembered,
            Whereabouts::Pinned if has_camera => Self::Pinned,
            _ => Self::Seen,
        }
    }
}

/// How a piece's ring is drawn, beyond what the piece itself says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RingStyle {
    /// How its place is known.
    pub trace: RingKind,
    /// Whether it is faint, as when it has acted.
    pub dim: bool,
    /// Whether it has a white halo.
    pub selected: bool,
    /// Whether it stands back, since what is in hand does not concern it.
    pub recedes: bool,
}

impl RingStyle {
    fn opacity(self) -> f32 {
        if self.recedes { RECEDED } else { 1.0 }
    }
}

/// What a piece is to the order in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Sight {
    /// A legal target.
    Legal,
    /// A target that is too close to call, or that cannot be harmed.
    Close,
    /// A target with an objection.
    Barred,
    /// An enemy that a blast would catch.
    Caught,
    /// A friend that a blast would catch.
    Friend,
}

/// The radius of the circle that a piece's ring or hull fills.
pub fn ring_radius(piece: &Piece) -> Inches {
    match piece.footprint {
        Some(base) if piece.hull().is_none() => RING.max(base.length / 2.0),
        Some(footprint) => footprint.length.max(footprint.width) / 2.0,
        None if piece.kind == Kind::Object => RING * 0.6,
        None => RING,
    }
}

pub(super) fn attachment(piece: &Piece) -> Option<Attachment> {
    // Words about a long wall stay beside it.
    let most = piece.hull().map_or(ring_radius(piece), |hull| hull.length.min(hull.width) + RING / 2.0);
    Some(Attachment { at: piece.at()?, radius: ring_radius(piece).min(most) * 1.1 })
}

impl Overlay {
    /// The battle at rest: terrain, objectives, the ruleset's standing guides, and each piece's ring, insignia and badges.
    /// Pieces that have acted are dim, whatever `look` says.
    pub fn of(game: &Game, referee: &Referee, look: impl Fn(&Piece) -> RingStyle) -> Self {
        let status = referee.status(game);
        let mut overlay = Self::new();
        overlay.terrain(game).objectives(game).guides(&status.guides);
        overlay.squad_ties(game, |piece| look(piece).opacity());
        for piece in game.pieces().filter(|piece| piece.aboard.is_none() && piece.placement.is_some()) {
            let (look, info) = (look(piece), referee.piece_info(game, piece.id));
            overlay.piece(game, piece, RingStyle { dim: look.dim || status.acted.contains(&piece.id), ..look });
            overlay.ring_marks(piece, &info, Livery::of(game, piece.side).colour, look.opacity());
            if look.recedes {
                continue;
            }
            // The dead have badges too, such as the turns in which a medic can still reach them.
            overlay.badges(piece, &info.badges);
            let riders = game.aboard(piece.id).filter(|rider| rider.is_alive() && rider.kind == Kind::Figure).count();
            // A driver goes without saying.
            let drivers = usize::from(matches!(piece.kind, Kind::Vehicle | Kind::Flyer));
            if riders > drivers
                && let Some(attachment) = attachment(piece)
            {
                let place = if piece.kind == Kind::Building { "inside" } else { "aboard" };
                overlay.say(attachment, Rank::Guide, &format!("{riders} {place}"), Colour::WHITE);
            }
        }
        overlay
    }

    /// A piece's ring or hull, in its side's colour and shape. The fallen are struck through, and the dead crossed out.
    pub fn piece(&mut self, game: &Game, piece: &Piece, look: RingStyle) -> &mut Self {
        let Some(pose) = piece.placement.map(|placement| placement.pose) else { return self };
        let colour = Livery::of(game, piece.side).colour.faded(look.opacity());
        let pen = match piece.condition {
            Condition::Dead => Pen::solid(colour.towards(Colour::GREY, 0.5), 1.4).faded(0.55),
            _ if look.dim => Pen::solid(colour.towards(Colour::GREY, 0.3), 1.5).faded(0.65),
            _ => Pen::solid(colour, 2.5).filled(0.08),
        };
        if pose.at.z > ALOFT && piece.is_alive() {
            self.shadow(piece, pose, colour);
        }
        if look.selected {
            let halo = Pen::solid(Colour::WHITE, 2.4).filled(0.14);
            self.stroke(Layer::Pieces, ring(piece, pose, Inches(0.22)), Ends::Closed, halo);
        }
        let dashed = look.trace == RingKind::Remembered;
        if piece.holes().is_empty() || !piece.is_alive() {
            self.stroke(Layer::Pieces, ring(piece, pose, Inches::ZERO), Ends::Closed, Pen { dashed, ..pen });
        } else {
            for part in piece.standing_parts() {
                let corners = part.0.into_iter().map(|corner| corner.at_height(pose.at.z)).collect();
                self.stroke(Layer::Pieces, corners, Ends::Closed, Pen { dashed, ..pen });
            }
        }
        if piece.is_alive()
            && let Some(footprint) = piece.hull()
        {
            self.hull_marks(piece, footprint, pose, pen);
        }
        self.strike(piece, pose.at, colour);
        if let (RingKind::Followed, None, Some(placement)) = (look.trace, piece.hull(), piece.placement) {
            let within = circle(pose.at, placement.error.min(RING * 0.6));
            self.stroke(Layer::Pieces, within, Ends::Closed, Pen::solid(pen.colour, 0.8).faded(0.5));
        }
        if look.trace == RingKind::Pinned && piece.is_alive() {
            self.stroke(Layer::Action, vec![pose.at], Ends::Pin, pen);
        }
        self.bodies.extend(body(piece, pose));
        self
    }

    /// A piece's name.
    pub fn name(&mut self, game: &Game, piece: &Piece) -> &mut Self {
        self.note(piece, &piece.name, Livery::of(game, piece.side).colour.pale())
    }

    /// Says that `piece` is the one to click next.
    pub fn point_out(&mut self, piece: &Piece) {
        let Some(ring) = attachment(piece) else { return };
        let ring = Attachment { radius: ring.radius + Inches(0.35), ..ring };
        self.stroke(Layer::Action, circle(ring.at, ring.radius), Ends::Closed, Pen::solid(Colour::ACCENT, 3.5));
        let name = vec![vec![Span::text(&piece.name, Colour::INK)]];
        self.labels.push(Label { plate: Colour::ACCENT, ..Label::new(ring, Rank::Measure, name) });
    }

    /// A few small words beside a piece.
    pub fn note(&mut self, piece: &Piece, text: &str, colour: Colour) -> &mut Self {
        match attachment(piece) {
            Some(attachment) => self.say(attachment, Rank::Name, text, colour),
            None => self,
        }
    }

    /// A piece's badges.
    fn badges(&mut self, piece: &Piece, badges: &[Badge]) -> &mut Self {
        let rows: Vec<_> =
            badges.iter().take(4).map(|badge| vec![Span::text(&badge.text, badge.tone.into())]).collect();
        if !rows.is_empty() {
            self.labels.extend(attachment(piece).map(|attachment| Label::new(attachment, Rank::Badge, rows)));
        }
        self
    }

    /// A dashed outline of `piece` at another `pose`: where it was lifted from, or where it should go.
    pub fn ghost(&mut self, piece: &Piece, pose: Pose, colour: Colour, text: &str) -> &mut Self {
        self.stroke(Layer::Pieces, ring(piece, pose, Inches::ZERO), Ends::Closed, Pen::dashed(colour, 2.0).filled(0.2));
        self.say(Attachment { at: pose.at, radius: ring_radius(piece) }, Rank::Name, text, colour)
    }

    /// Marks a piece as a target or a victim, with `text` such as its odds or why it cannot be shot.
    pub fn target(&mut self, piece: &Piece, sight: Sight, text: &str) -> &mut Self {
        let (Some(placement), Some(attachment)) = (piece.placement, attachment(piece)) else { return self };
        let attachment = Attachment { radius: attachment.radius + Inches(0.16), ..attachment };
        let colour = match sight {
            Sight::Legal => Colour::GOOD,
            Sight::Close | Sight::Caught => Colour::AMBER,
            Sight::Barred => Colour::GREY,
            Sight::Friend => Colour::BAD,
        };
        match sight {
            Sight::Legal | Sight::Close => self.reticle(attachment, Pen::solid(colour, 1.8)),
            Sight::Barred => {
                let veil = Pen { fill: Colour::INK.faded(0.35), ..Pen::solid(colour.faded(0.5), 1.2) };
                self.stroke(Layer::Action, ring(piece, placement.pose, Inches::ZERO), Ends::Closed, veil);
            }
            Sight::Caught | Sight::Friend => {
                let glow = Pen::solid(colour, 2.4).filled(0.4);
                self.stroke(Layer::Action, ring(piece, placement.pose, Inches(0.22)), Ends::Closed, glow);
            }
        }
        self.say(attachment, if sight == Sight::Barred { Rank::Badge } else { Rank::Target }, text, colour)
    }

    /// Four corner arcs about a target.
    pub(super) fn reticle(&mut self, Attachment { at, radius }: Attachment, pen: Pen) {
        for quarter in [45.0, 135.0, 225.0, 315.0] {
            let arc = [-24.0, -12.0, 0.0, 12.0, 24.0].map(|turn| at.stepped(Degrees(quarter + turn), radius));
            self.stroke(Layer::Action, arc.to_vec(), Ends::Open, pen);
        }
    }

    fn shadow(&mut self, piece: &Piece, pose: Pose, colour: Colour) {
        let ground = pose.at.at_height(Inches::ZERO);
        let pen = Pen::dashed(colour.faded(0.7), 1.2);
        let shade = Pen { fill: Colour::INK.faded(0.35), ..Pen::solid(pen.colour, 1.0) };
        if piece.kind == Kind::Flyer {
            self.stroke(Layer::Guides, ring(piece, Pose { at: ground, ..pose }, Inches::ZERO), Ends::Closed, shade);
        } else {
            self.stroke(Layer::Guides, circle(ground, Inches(0.15)), Ends::Closed, shade);
        }
        self.stroke(Layer::Guides, vec![ground, pose.at], Ends::Open, pen);
    }

    /// A point at the front of a vehicle, and the side's emblem at a rear corner.
    fn hull_marks(&mut self, piece: &Piece, footprint: Footprint, pose: Pose, pen: Pen) {
        let at = |ahead: Inches, left: Inches| pose.point(Offset { ahead, left, up: Inches::ZERO });
        let (nose, solid) = (footprint.length / 2.0, Pen { width: 1.0, ..pen.filled(1.0) });
        if matches!(piece.kind, Kind::Vehicle | Kind::Flyer) {
            let point = vec![at(nose, Inches(0.4)), at(nose + Inches(0.45), Inches::ZERO), at(nose, Inches(-0.4))];
            self.stroke(Layer::Pieces, point, Ends::Closed, solid);
        }
        let badge = emblem(Emblem::of(piece.side), at(-nose, footprint.width / 2.0), Inches(0.45));
        self.stroke(Layer::Pieces, badge, Ends::Closed, solid);
    }

    fn strike(&mut self, piece: &Piece, at: Point, colour: Colour) {
        let (headings, colour): (&[f64], _) = match piece.condition {
            Condition::Standing => return,
            Condition::Down => (&[0.0], Colour::AMBER),
            Condition::Dead => (&[45.0, 135.0], colour.faded(0.9)),
        };
        let reach = ring_radius(piece) * 0.95;
        for &heading in headings {
            let bar = vec![at.stepped(Degrees(heading), reach), at.stepped(Degrees(heading), -reach)];
            self.stroke(Layer::Pieces, bar, Ends::Open, Pen::solid(colour, 2.6));
        }
    }
}

/// Patches that cover a piece: its ring and the figure on it, or its floor and its roof.
fn body(piece: &Piece, pose: Pose) -> Vec<Attachment> {
    let Some(hull) = piece.hull() else {
        let head = pose.at.at_height(pose.at.z + MINIFIG_HEIGHT - BODY);
        let is_upright = piece.kind == Kind::Figure && piece.condition == Condition::Standing;
        return attachment(piece)
            .into_iter()
            .chain(is_upright.then_some(Attachment { at: head, radius: BODY }))
            .collect();
    };
    let counts = [hull.length, hull.width].map(|side| (side.0 / HULL_PATCH.0.0).ceil().clamp(1.0, HULL_PATCH.1));
    let radius = Inches((hull.length.0 / counts[0]).hypot(hull.width.0 / counts[1]) / 2.0);
    let middles =
        |side: Inches, count: f64| (0..count as u32).map(move |at| side * ((f64::from(at) + 0.5) / count - 0.5));
    let plan =
        middles(hull.length, counts[0]).flat_map(|ahead| middles(hull.width, counts[1]).map(move |left| (ahead, left)));
    let spots =
        plan.flat_map(|(ahead, left)| [Inches::ZERO, hull.height].map(|up| pose.point(Offset { ahead, left, up })));
    spots.map(|at| Attachment { at, radius }).collect()
}

/// A piece's emblem or hull, `margin` larger all round.
fn ring(piece: &Piece, pose: Pose, margin: Inches) -> Vec<Point> {
    match piece.hull() {
        Some(hull) => {
            Footprint { length: hull.length + margin * 2.0, width: hull.width + margin * 2.0, ..hull }.outline(pose).0
        }
        None => emblem(Emblem::of(piece.side), pose.at, ring_radius(piece) + margin),
    }
}

fn emblem(emblem: Emblem, at: Point, radius: Inches) -> Vec<Point> {
    let place = |[x, y]: [f32; 2]| Point { x: at.x + radius * f64::from(x), y: at.y + radius * f64::from(y), z: at.z };
    emblem.corners().into_iter().map(place).collect()
}
