//! What players are shown of a piece and of the battle.

use super::context::ReadContext;
use super::kerpow::Row;
use super::marks::{
    ATTACKED, BREACHES, BUSY, EMERGENCY, EXTRA_SHOTS, FIRED, LOST_WEAPONS, ROTS, TRAIL, TROUBLES, VENDETTA,
};
use super::stats::{Build, Class};
use super::{attack, civilians, deployment, time_bomb};
use crate::model::{
    Badge, Condition, Guide, Insignia, Item, Kind, Piece, PieceInfo, Role, Shape, Status, Tone, TurnPhase,
};

pub(super) fn badge(text: impl Into<String>, tone: Tone) -> Badge {
    Badge { text: text.into(), tone }
}

pub(super) fn piece_info(view: ReadContext<'_>, piece: &Piece) -> PieceInfo {
    let mut info = PieceInfo { stats: stats(view, piece), ..PieceInfo::default() };
    if piece.is_alive() {
        info.badges = badges(view, piece);
        add_move(view, piece, &mut info);
        info.guides.extend(attack::range_guides(view, piece));
        let profile = view.profile(piece);
        info.insignia.extend(Insignia::among([
            (profile.feats() > 0 && !profile.has("stealth"), Insignia::Hero),
            (!piece.marks.get(&LOST_WEAPONS).is_empty(), Insignia::WeaponLost),
            (profile.arms().any(|arm| arm.is(Class::Grenade) || arm.is(Class::TimeBomb)), Insignia::Explosive),
            (profile.has_radio(), Insignia::Radio),
        ]));
        let commands = civilians::has_device(profile) || view.rules.edition.leads_civilians(profile);
        let has_subjects = || view.troopers().any(|other| view.profile(other).unit.civilian);
        if commands
            && has_subjects()
            && let Some(at) = piece.at()
        {
            info.guides.push(Guide::ring(Role::Link, at, civilians::COMMAND_RANGE, "commands civilians"));
        }
    }
    view.rules.edition.describe(view, piece, &mut info);
    info
}

fn add_move(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    info.move_left = view.shown_move(piece);
    let trail = piece.marks.get(&TRAIL);
    if trail.len() > 1 && view.profile(piece).arms().any(|arm| arm.is(Class::Bomb)) {
        info.guides.push(Guide::new(Role::Zone, Shape::Path(trail), "bombing run"));
    }
}

fn stats(view: ReadContext<'_>, piece: &Piece) -> Vec<(String, String)> {
    let profile = view.profile(piece);
    let mut stats = vec![("Type".to_owned(), profile.unit.name.clone())];
    let mut add = |label: &str, value: String| stats.push((label.to_owned(), value));
    match profile.build() {
        Build::Troop => {
            add("Move", format!("{} in", profile.speed().0));
            add("Skill", profile.skill().to_string());
            if profile.close_bonus() != 0 {
                add("Close combat", format!("{:+}", profile.close_bonus()));
            }
        }
        Build::Ground | Build::Flyer | Build::Hover => {
            add("Speed", format!("{} in", view.laden_speed(piece).0));
            add("Driver", view.driver(piece).map_or("none", |driver| &driver.name).to_owned());
            let passengers = view.passengers(piece).count();
            if passengers > 0 {
                add("Passengers", passengers.to_string());
            }
        }
        Build::Building => add("Computer banks", view.banks(piece).to_string()),
        Build::Object => add("Weight", profile.weight().to_string()),
        Build::Wall | Build::Emplacement => {}
    }
    add("Armor", (profile.base_armor() + profile.worn_armor()).to_string());
    profile.arms().for_each(|arm| add(&arm.name(), arm.summary()));
    let label = |item: &Item| item.stats.get("label").filter(|label| !label.trim().is_empty()).cloned();
    let gear: Vec<String> =
        profile.gear().map(|(item, gear)| label(item).unwrap_or_else(|| gear.name.clone())).collect();
    if !gear.is_empty() {
        add("Gear", gear.join(", "));
    }
    stats
}

fn badges(view: ReadContext<'_>, piece: &Piece) -> Vec<Badge> {
    let tone = |row| if row == Row::Inspired { Tone::Good } else { Tone::Bad };
    let mut badges: Vec<Badge> =
        piece.marks.get(&TROUBLES).iter().map(|it| badge(it.row.label(), tone(it.row))).collect();
    let mut add = |applies: bool, text: &str, tone| badges.extend(applies.then(|| badge(text, tone)));
    add(piece.condition == Condition::Down && view.is_vehicle(piece), "flipped", Tone::Bad);
    add(view.is_vehicle(piece) && view.driver(piece).is_none(), "no driver", Tone::Bad);
    add(piece.kind == Kind::Flyer && !view.is_airborne(piece), "landed", Tone::Plain);
    add(piece.marks.get(&EMERGENCY).is_some(), "must land", Tone::Bad);
    add(view.has_lost_computers(piece), "no computers", Tone::Bad);
    add(piece.marks.get(&BREACHES) > 0, "breached", Tone::Bad);
    add(piece.marks.get(&BUSY) && view.game.turn().side == piece.side, "busy", Tone::Plain);
    add(civilians::is_commanded(piece), "commanded", Tone::Plain);
    let taken = view.bank_holders(piece).into_iter().filter(|&holder| holder != piece.side).count();
    add(taken > 0, &format!("{taken} of {} computers taken", view.banks(piece)), Tone::Bad);
    let rots = piece.marks.get(&ROTS);
    add(rots.is_some(), &format!("until round {}", rots.unwrap_or_default()), Tone::Plain);
    let fuse = time_bomb::due(piece);
    add(fuse.is_some(), &format!("round {}", fuse.unwrap_or_default()), Tone::Bad);
    badges
}

/// Whether a piece has an attack to make at all, and if so whether it has made every one.
fn has_acted(view: ReadContext<'_>, piece: &Piece) -> Option<bool> {
    let profile = view.profile(piece);
    if piece.kind != Kind::Figure {
        let arms = profile.arms().count();
        return (arms > 0 && piece.kind != Kind::Object).then(|| piece.marks.get(&FIRED).len() >= arms);
    }
    let is_spent = piece.marks.get(&BUSY) || (piece.marks.get(&ATTACKED) && piece.marks.get(&EXTRA_SHOTS) == 0);
    let is_crew = piece.aboard.is_some() && (view.is_driving(piece) || profile.arms().next().is_none());
    (is_spent || !(is_crew || profile.unit.civilian)).then_some(is_spent)
}

pub(super) fn status(view: ReadContext<'_>) -> Status {
    let turn = view.game.turn();
    if !turn.has_begun() {
        return deployment::status(view);
    }
    let cue = match turn.phase {
        TurnPhase::Movement => "Move first, then attack: the first attack ends Movement.",
        _ => "Each piece attacks once. Click one, then click an enemy.",
    };
    let mut status = Status { cue, ..Status::default() };
    if view.game.winners().is_some() {
        return status;
    }
    time_bomb::remind(view, &mut status);
    for piece in view.living() {
        let foes = view.locked_with(piece).into_iter().filter(|foe| foe.id > piece.id);
        let locks = foes.filter_map(|foe| Some(Shape::Path(vec![piece.at()?, foe.at()?])));
        status.guides.extend(locks.map(|lock| Guide::new(Role::Warning, lock, "locked")));
        if piece.side == turn.side {
            if piece.placement.is_some() {
                match has_acted(view, piece) {
                    Some(true) => status.acted.push(piece.id),
                    Some(false) => status.waiting.push(piece.id),
                    None => {}
                }
            }
            status
                .reminders
                .extend(reminders(view, piece).into_iter().map(|text| format!("{} {text}", piece.id).into()));
        }
    }
    view.rules.edition.remind(view, &mut status);
    status
}

/// What its owner must not forget about a piece, reading on from its name.
fn reminders(view: ReadContext<'_>, piece: &Piece) -> Vec<String> {
    let timed = [(Row::Ranting, "must go straight ahead at full speed"), (Row::Lost, "is lost: no moving or firing")];
    let mut texts: Vec<String> =
        timed.iter().filter(|(row, _)| view.is_under(piece, *row)).map(|(_, text)| (*text).to_owned()).collect();
    if view.is_under(piece, Row::PitStop) {
        texts
            .push(if view.is_airborne(piece) { "must land for a pit stop" } else { "is making a pit stop" }.to_owned());
    }
    texts.extend(view.owner_steers(piece).map(|is_own| {
        format!(
            "runs straight at full speed; {} picks the direction",
            if is_own { "its owner" } else { "the opponent" }
        )
    }));
    let foe = piece.marks.get(&VENDETTA).filter(|&foe| view.game.piece(foe).is_some_and(Piece::is_alive));
    texts.extend(foe.map(|foe| format!("must go after {foe}")));
    texts.extend(piece.marks.get(&EMERGENCY).map(|_| "must land this turn or crash".to_owned()));
    if view.is_airborne(piece) && !view.is_steered(piece) {
        texts.push("has no driver and flies straight on".to_owned());
    }
    texts.extend(match view.feats_left(piece) {
        0 => None,
        1 => Some("has a feat left".to_owned()),
        feats => Some(format!("has {feats} feats left")),
    });
    texts
}
