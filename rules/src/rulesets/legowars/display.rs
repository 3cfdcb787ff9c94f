//! What players are shown of a piece and of the battle.

use tabletop::Inches;

use super::Legowars;
use super::body::{ARMS_REACH, Body};
use super::damage::points_name;
use super::marks::{DONE, GO, NO_POWER, SALVAGED, THROWN, TURN_RECORD, ZONES};
use super::profile::Carried;
use super::sequence::{Phase, is_over_the_line};
use super::stats::Class;
use crate::model::{
    Badge, Game, Guide, HitPoints, Insignia, Kind, Phrase, Piece, PieceInfo, Role, Shape, Side, SideId, Status, Tone,
};

impl Legowars {
    pub(super) fn describe_piece(&self, game: &Game, piece: &Piece) -> PieceInfo {
        let profile = self.profile(&piece.design);
        let class = profile.class();
        let is_mobile = class.is_trooper() || class.is_vehicle();
        let left = if piece.is_alive() { self.points_left(piece) } else { 0 };
        let mut stats = vec![(points_name(class).to_owned(), format!("{left} of {}", profile.hp()))];
        stats.extend(is_mobile.then(|| ("Move".to_owned(), format!("{} in", self.allowance(game, piece).0))));
        stats.extend((profile.protection() > 0).then(|| ("Protection".to_owned(), profile.protection().to_string())));
        let mut gear = Vec::new();
        for part in profile.parts() {
            let name = part.stats.name.clone();
            match part.state() {
                Some(state) => stats.push((name, state.as_ref().to_owned())),
                None if part.stats.class.is_weapon() => stats.push((name, part.summary())),
                None if part.count() == 1 => gear.push(name),
                None => gear.push(format!("{} × {name}", part.count())),
            }
        }
        stats.extend((!gear.is_empty()).then(|| ("Gear".to_owned(), gear.join(", "))));
        let mut info = PieceInfo { stats, badges: self.badges(game, piece), ..PieceInfo::default() };
        let Some(body) = Some(piece).filter(|piece| piece.is_alive()).and_then(Body::of) else { return info };
        info.hit_points = Some(HitPoints { left: left.max(0).unsigned_abs(), all: profile.hp().unsigned_abs() });
        info.insignia.extend(Insignia::among([
            (class == Class::Mechanic, Insignia::Mechanic),
            (class == Class::Android, Insignia::Robot),
            (class == Class::Driver, Insignia::Pilot),
            (profile.weapons().any(|weapon| weapon.state().is_some()), Insignia::WeaponLost),
            (profile.has(Class::Radio), Insignia::Radio),
        ]));
        info.move_left = self.shown_move(game, piece);
        for guide in profile
            .weapons()
            .filter(|weapon| weapon.state().is_none())
            .flat_map(|weapon| self.ranges(piece, &body, weapon))
        {
            if info.guides.iter().all(|drawn| drawn.shape != guide.shape) {
                info.guides.push(guide);
            }
        }
        info.guides.extend(
            piece.marks.get(&THROWN).into_iter().map(|spot| Guide::ring(Role::Zone, spot, ARMS_REACH, "thrown weapon")),
        );
        info.guides.extend((class == Class::Mechanic).then(|| Guide::ring(Role::Link, body.at(), ARMS_REACH, "reach")));
        let haven = self.is_stray(game, piece).then(|| self.haven(game, piece)?.at()).flatten();
        info.guides
            .extend(haven.map(|to| Guide::new(Role::Link, Shape::Arrow { from: body.at(), to }, "nearest humans")));
        info
    }

    /// A weapon's two range bands on the table, as sectors if it is fixed; or the path that a bomb can fall from.
    fn ranges(&self, piece: &Piece, body: &Body, weapon: Carried<'_>) -> Vec<Guide> {
        let muzzle = body.pose.point(weapon.offset());
        if weapon.stats.class == Class::Bomb {
            let centre = if piece.kind == Kind::Flyer { muzzle.at_height(Inches::ZERO) } else { muzzle };
            let track = piece
                .marks
                .get(&TURN_RECORD)
                .track
                .iter()
                .map(|at| at.at_height(Inches::ZERO))
                .chain([centre])
                .collect();
            return vec![
                Guide::new(Role::Blast, Shape::Path(track), ""),
                Guide::ring(Role::Blast, centre, weapon.long(), "bombs"),
            ];
        }
        let band = |role, radius: Inches, is_short| {
            let shape = weapon.facing().map_or(Shape::Ring { centre: muzzle, radius }, |facing| Shape::Sector {
                centre: muzzle,
                radius,
                heading: body.pose.heading + facing,
                half_angle: self.switches.half_arc,
            });
            Guide::new(role, shape, format!("{} {}+", weapon.stats.name, weapon.needs(is_short)))
        };
        if weapon.reach() == weapon.short() {
            return vec![band(Role::Range, weapon.short(), true)];
        }
        vec![band(Role::Range, weapon.long(), false), band(Role::ShortRange, weapon.short(), true)]
    }

    fn badges(&self, game: &Game, piece: &Piece) -> Vec<Badge> {
        let profile = self.profile(&piece.design);
        let class = profile.class();
        let badge = |text: &str, tone| Badge { text: text.to_owned(), tone };
        if !piece.is_alive() {
            return Vec::from_iter(
                (class.is_vehicle() && !piece.marks.get(&SALVAGED)).then(|| badge("wreck", Tone::Plain)),
            );
        }
        let (left, is_unheard) = (self.points_left(piece), self.needs_comm_op(game, piece));
        let serving = is_unheard.then(|| self.serving_android(game, piece)).flatten().map(|android| android.id);
        let badges = [
            (left < profile.hp(), badge(&format!("{left} {}", points_name(class)), Tone::Bad)),
            (left == profile.hp() && !class.is_trooper(), badge(&format!("{left} SP"), Tone::Plain)),
            (serving == Some(piece.id), badge("CommOp", Tone::Plain)),
            (is_unheard && serving.is_none(), badge("no radio", Tone::Bad)),
            (self.is_stray(game, piece), badge("no orders", Tone::Bad)),
            (class.is_vehicle() && self.driver(game, piece).is_none(), badge("no driver", Tone::Bad)),
            (class.is_vehicle() && !self.can_steer(piece), badge("no steering", Tone::Bad)),
            (piece.marks.get(&NO_POWER), badge("no power", Tone::Bad)),
        ];
        badges.into_iter().filter(|(is_due, _)| *is_due).map(|(_, badge)| badge).collect()
    }

    pub(super) fn describe_battle(&self, game: &Game) -> Status {
        let mut status = Status { reminders: self.reminders(game), ..Status::default() };
        if Phase::of(game) == Phase::Deployment {
            let zones = game.marks.get(&ZONES);
            let zone = |(id, side): (SideId, &Side)| {
                Some(Guide::new(Role::Zone, Shape::Area(zones.get(&id.0.to_string())?.clone()), &side.name))
            };
            status.guides = game.sides().filter_map(zone).collect();
            return status;
        }
        status.cue = match Phase::of(game) {
            Phase::Movement => "The sides take turns to move one squad or vehicle. Fire comes afterwards.",
            _ => "The sides take turns to fire one squad or vehicle. Click it, then an enemy.",
        };
        let active = game.marks.get(&GO).unit;
        for piece in game.pieces().filter(|piece| piece.is_alive()) {
            let is_active = active == Some(self.unit(game, piece));
            let is_due = is_active || (active.is_none() && piece.side == game.turn().side);
            let has_moved = Phase::of(game) == Phase::Movement && piece.marks.get(&TURN_RECORD).moved > Inches::ZERO;
            if is_due && !has_moved && self.has_something_to_do(game, piece) {
                status.waiting.push(piece.id);
            } else if is_active || piece.marks.get(&DONE) {
                status.acted.push(piece.id);
            }
        }
        status
    }

    fn reminders(&self, game: &Game) -> Vec<Phrase> {
        let mut lines = Vec::new();
        let phase = Phase::of(game);
        if phase == Phase::Deployment && game.sides().count() > 2 {
            lines.push("LEGOWARS is written for two players; with more, the lead goes round.".to_owned());
        }
        for piece in game.pieces().filter(|piece| piece.is_alive()) {
            let is_over = phase == Phase::Deployment
                && piece.aboard.is_none()
                && piece.placement.is_some_and(|at| is_over_the_line(game, piece, at));
            lines.extend(is_over.then(|| format!("{} is over its deployment line.", piece.id)));
            lines.extend(self.critical_on(piece).map(|needed| match needed {
                1 => format!("{} takes a critical hit after the fire phase.", piece.id),
                _ => format!("{} risks a critical hit, on {needed}+, after the fire phase.", piece.id),
            }));
            let silence = (phase == Phase::Movement && piece.side == game.turn().side)
                .then(|| self.radio_silence(game, piece))
                .flatten();
            let squad = Phrase::literal(piece.squad.as_deref().unwrap_or_default()).0;
            let line = silence.map(|silence| match silence.rule.as_str() {
                "L-14.1" => format!("{squad} has no CommOp, and cannot move in this turn."),
                _ => format!("{} serves as CommOp, and cannot move in this turn.", piece.id),
            });
            lines.extend(line.filter(|line| !lines.contains(line)).into_iter().collect::<Vec<_>>());
        }
        lines.into_iter().map(Phrase::from).collect()
    }
}
