//! The card of the selected piece or squad: what it can do, and what can be done to it.

use std::collections::BTreeMap;

use battle::overlay::Icon;
use battle::{Command, Whereabouts};
use rules::{Aim, AvailableOrder, Event, Kind, Listing, Order, Piece, PieceId, Placement, Tone, verbs};
use tabletop::{Degrees, Inches};

use super::{offer_button, stats};
use crate::card_parts::{
    Block, Button, ButtonKind, CardInput, DIGITS, Ink, Layout, TableRow, TextSize, button, header, icon, line, note,
    pick, prompt, row, shortcut, text,
};
use crate::{Aiming, Intent, Link, Mode, PlayState, Proposal, Selection, Setting, TargetInfo, moving, words};

/// More offers than this are folded away.
const MOST_OFFERS: usize = 7;
const MOST_TARGETS_LISTED: usize = 4;
/// Six bricks and a plate, in inches.
const STOREY: f64 = 2.4;
/// The heights that are one click away.
const LEVELS: [(f64, &str); 4] = [(0.0, "Ground"), (STOREY, "Floor 1"), (2.0 * STOREY, "Floor 2"), (6.0, "Flying")];
/// A piece this near one of those heights is at it: half of the tenth that heights are shown to.
const LEVEL_TOLERANCE: Inches = Inches(0.05);
/// Each way to turn a piece on the spot: its symbol, name, key and angle.
const TURNS: [(&str, &str, &str, Degrees); 2] =
    [("↺", "Turn left", "[", Degrees(45.0)), ("↻", "Turn right", "]", Degrees(-45.0))];

pub(super) fn card(play: &PlayState, selection: &Selection) -> Option<Vec<Block>> {
    let piece = play.game().piece(selection.lead()?)?;
    let unit = Listing::name_in(&play.battle.referee().catalogue().units, &piece.design.unit);
    let (minor, mut likely): (Vec<&AvailableOrder>, Vec<&AvailableOrder>) =
        play.info.offers.iter().partition(|offer| offer.is_minor);
    let unlikely = [likely.split_off(likely.len().min(MOST_OFFERS)), minor].concat();
    let likely = likely.into_iter().zip(DIGITS).map(|(offer, key)| Block::from(offer_button(play, offer).key(key)));

    let mut folds = Vec::new();
    if !unlikely.is_empty() {
        folds.push(Block::Fold(
            "More orders",
            vec![row(unlikely.into_iter().map(|offer| offer_button(play, offer).into()))],
        ));
    }
    if play.seat().is_none() {
        folds.push(Block::Fold("Place and height", place(play, piece)));
        folds.push(stats::fold(play, piece, None));
        folds.push(Block::Fold(
            "By hand",
            vec![row(play.info.by_hand.iter().map(|offer| offer_button(play, offer).into()))],
        ));
    }

    let mut body = Vec::from_iter(play.seat().map(|_| nearest_targets(play)));
    body.extend(company(play, piece, selection));
    if play.commands(piece.id) {
        body.push(row(likely.chain(unoffered_orders(play, piece, selection))));
    }
    body.extend(passengers(play, piece));
    body.push(Block::Separator);
    let stats = play.info.piece.stats.iter().filter(|(_, value)| *value != unit).cloned();
    let stat =
        |(label, value): (String, String)| TableRow { help: rules::stat_help(play.game(), &label), label, value };
    body.push(Block::Table(stats.map(stat).collect()));
    body.push(Block::Group(Layout::Close, folds));
    body.extend(TURNS.iter().filter_map(|&(_, _, key, by)| Some(shortcut(key, turning(piece, by)?))));
    Some(vec![
        header(words::group(play.game(), &selection.pieces), "Deselect", Intent::Enter(Mode::Rest)),
        identity(play, piece, selection, &unit),
        Block::Group(Layout::Tight, hint(play, selection)),
        Block::Group(Layout::Compact, body),
    ])
}

fn identity(play: &PlayState, piece: &Piece, selection: &Selection, unit: &str) -> Block {
    let side = words::side(play.game(), piece.side);
    let who = if selection.pieces.len() > 1 { format!("{}, {side}", piece.name) } else { side.to_owned() };
    let state = match piece.aboard {
        _ if !piece.is_alive() => "dead".to_owned(),
        Some(carrier) => format!("aboard {}", play.game().name(carrier)),
        None => words::whereabouts(play.summary.of(piece.id)),
    };
    let mut lines = vec![text(TextSize::Body, Ink::Plain, who), note(format!("{unit}, {state}"))];
    let insignia = play.info.piece.insignia.iter().filter(|_| piece.is_alive());
    lines.extend(insignia.map(|&it| text(TextSize::Small, Ink::Plain, format!("{} {}", Icon::from(it), it.meaning()))));
    for badge in &play.info.piece.badges {
        let ink = match badge.tone {
            Tone::Plain => Ink::Plain,
            Tone::Good => Ink::Good,
            Tone::Bad => Ink::Bad,
        };
        lines.push(text(TextSize::Small, ink, &badge.text));
    }
    line([Block::Portrait(piece.id), Block::Group(Layout::Tight, lines)])
}

/// What a click on the table will do.
fn hint(play: &PlayState, selection: &Selection) -> Vec<Block> {
    let game = play.game();
    if let Some(objection) = play.info.shared_objection() {
        let text = format!("No attack now: {}. To overrule that, click an enemy.", objection.with_verse(game));
        let help = words::why(&objection.rule);
        return vec![Block::Text { text: play.gesture(&text), style: TextSize::Small, ink: Ink::Plain, help }];
    }
    let Some(to_aim) = &play.info.to_aim else {
        let side = selection.lead().and_then(|lead| game.piece(lead)?.side);
        let due = game.turn().side.filter(|&due| game.turn().has_begun() && side.is_some_and(|side| side != due));
        return Vec::from_iter(
            due.map(|due| note(format!("It is {} go.", ::text::possessive(words::side(game, Some(due)))))),
        );
    };
    if to_aim.aim == Aim::Enemy && !play.info.has_legal_target() {
        return vec![text(TextSize::Small, Ink::Plain, format!("{}: no target from here.", play.say(&to_aim.label)))];
    }
    let mut lines = vec![prompt(
        play,
        match to_aim.aim {
            Aim::Spot => "Click where to aim.",
            _ if selection.pieces.len() > 1 => "Click an enemy to fire a volley.",
            _ => "Click an enemy to attack.",
        },
    )];
    let has_percentage = |target: &TargetInfo| target.view.objections.is_empty() && target.label.ends_with('%');
    if to_aim.aim == Aim::Enemy && play.info.targets.iter().any(has_percentage) {
        lines.push(note(match selection.pieces.len() {
            1 => "Each percentage is the chance to kill. Point at a target for more.",
            _ => "Each percentage is the chance to kill that enemy if all fire at it.",
        }));
    }
    lines
}

/// Rings are small on a phone, so the nearest that can be attacked have buttons too.
fn nearest_targets(play: &PlayState) -> Block {
    let is_at_enemies = play.info.to_aim.as_ref().is_some_and(|offer| offer.aim == Aim::Enemy);
    let legal = play.info.targets.iter().filter(|target| is_at_enemies && target.view.objections.is_empty());
    let chip = |TargetInfo { view, label, .. }: &TargetInfo| {
        let words = format!("{} · {label}", play.game().name(view.piece));
        button(ButtonKind::Chip(false), words, Intent::Aim(view.piece.into()))
    };
    row(legal.take(MOST_TARGETS_LISTED).map(chip))
}

/// Moving and attacking, where the rules do not offer them just now.
fn unoffered_orders(play: &PlayState, piece: &Piece, selection: &Selection) -> Vec<Block> {
    let is_offered = |verb: &str| play.info.offers.iter().any(|offer| offer.order.verb == verb);
    let order = |label, help, intent| Block::from(Button::new(ButtonKind::Order, label, intent).help(help));
    let mut buttons = Vec::new();
    if piece.is_alive() && is_on_table(piece) && piece.kind != Kind::Building && !is_offered(verbs::MOVE) {
        let moving = Mode::Selected(Selection { aiming: Some(Aiming::Move), ..selection.clone() });
        buttons.push(order("Move", "Move by way of waypoints", Intent::Enter(moving)));
    }
    if play.seat().is_some() && piece.is_alive() && piece.aboard.is_none() {
        let placing = Intent::Enter(Mode::Placing(vec![selection.pieces.clone()]));
        buttons.push(order("Place", "Say where it really stands, at no charge", placing));
    }
    if let Some(route) = last_route(play, piece) {
        buttons.push(order("Add waypoints", "Say which way it just went", Intent::Revise(Mode::Proposing(route))));
    }
    if piece.is_alive() && play.game().turn().has_begun() && play.info.to_aim.is_none() && !is_offered(verbs::ATTACK) {
        let attack = AvailableOrder::new("Attack", Order::new(verbs::ATTACK).by(piece.id), Aim::Enemy);
        buttons.push(order("Attack anyway", "Whatever the rules say", Intent::Choose(attack)));
    }
    buttons
}

fn is_on_table(piece: &Piece) -> bool {
    piece.aboard.is_none() && piece.placement.is_some()
}

/// The piece's last move, ready for waypoints, if that is the last thing that happened.
fn last_route(play: &PlayState, piece: &Piece) -> Option<Proposal> {
    let mut moves = play.battle.undoable()?.events.iter().filter(|event| matches!(event, Event::Moved { .. }));
    let (Some(&Event::Moved { piece: mover, to, .. }), None) = (moves.next(), moves.next()) else { return None };
    let selection = Selection { pieces: vec![mover], aiming: Some(Aiming::Move) };
    let order = Order::new(verbs::MOVE).by(mover).to(to);
    (mover == piece.id).then(|| Proposal { end_is_fixed: true, ..Proposal::new(selection, vec![order]) })
}

/// The choice between a squad and one of it, and what a mixed selection can do.
fn company(play: &PlayState, piece: &Piece, selection: &Selection) -> Vec<Block> {
    let game = play.game();
    let mut blocks = Vec::new();
    let squad = Selection::squad(game, piece.id);
    if squad.len() > 1 {
        let choices = [(true, format!("Squad of {}", squad.len())), (false, format!("Just {}", piece.name))];
        let select = |is_whole| Intent::select(if is_whole { squad.clone() } else { vec![piece.id] });
        blocks.push(pick(&(selection.pieces.len() > 1), choices, select));
    }
    if play.seat().is_some() && squad.len() > 1 {
        // Rings in a squad are too close together for a finger.
        let mate = |&mate: &PieceId| button(ButtonKind::Chip(false), game.name(mate), Intent::select(vec![mate]));
        blocks.push(row(squad.iter().skip(1).map(mate)));
    }
    let selected = selection.pieces.iter().filter_map(|&one| game.piece(one));
    let figures: Vec<&Piece> = selected.filter(|one| one.kind == Kind::Figure).collect();
    if figures.iter().any(|other| other.id != piece.id && !game.are_allies(piece.side, other.side)) {
        let gather = Button::new(ButtonKind::Plain, "Gather into a melee", Intent::Finish(moving::gathering(&figures)));
        blocks.push(gather.help("Off their bases, all touching, and pinned there").into());
    }
    blocks
}

/// Who is aboard or inside, or else the carrier: each a click from being selected.
fn passengers(play: &PlayState, piece: &Piece) -> Vec<Block> {
    let chip = |other: PieceId| {
        let name = play.game().name(other);
        Block::from(
            Button::new(ButtonKind::Chip(false), name, Intent::select(vec![other])).named(format!("Select {name}")),
        )
    };
    let mut floors: BTreeMap<u32, Vec<Block>> = BTreeMap::new();
    for rider in play.game().aboard(piece.id).filter(|rider| rider.is_alive()) {
        let rise = rider.at().zip(piece.at()).map_or(0.0, |(rider, ground)| (rider.z - ground.z).0);
        floors.entry((rise / STOREY).round() as u32).or_default().push(chip(rider.id));
    }
    let mut blocks = Vec::new();
    for (floor, riders) in floors {
        let heading = match (piece.kind, floor) {
            (Kind::Building, 0) => "Inside, on the ground floor".to_owned(),
            (Kind::Building, _) => format!("Inside, on floor {floor}"),
            _ => "Aboard".to_owned(),
        };
        blocks.extend([text(TextSize::Section, Ink::Muted, heading), row(riders)]);
    }
    if let Some(carrier) = piece.aboard {
        blocks.extend([text(TextSize::Section, Ink::Muted, "Is in"), row([chip(carrier)])]);
    }
    blocks
}

fn place(play: &PlayState, piece: &Piece) -> Vec<Block> {
    let binding = play.battle.tags().binding(piece.id);
    let is_pinned = play.summary.of(piece.id) == Whereabouts::Pinned;
    let is_measured = binding.is_some_and(|binding| binding.level.is_none()) && !is_pinned;
    let height = piece.at().map_or(Inches::ZERO, |at| at.z);
    let set_level = |level| Intent::Send(Command::SetLevel { piece: piece.id, level });
    let mut levels =
        Vec::from_iter(binding.map(|_| button(ButtonKind::Chip(is_measured), "Measured", set_level(None))));
    for (level, name) in LEVELS {
        let is_there = !is_measured && (height - Inches(level)).abs() < LEVEL_TOLERANCE;
        levels.push(button(ButtonKind::Chip(is_there), name, set_level(Some(Inches(level)))));
    }

    let measure = rules::Measure::of(play.game().settings());
    let input = CardInput::Edit { name: "Height", text: format!("{:.1}", measure.count(height)), is_short: true };
    let mut pose = vec![note(format!("Height, {}", measure.symbol())), Block::Input(Setting::Height(piece.id), input)];
    pose.extend(TURNS.iter().filter_map(|&(symbol, name, _, by)| Some(icon(symbol, name, turning(piece, by)?).into())));

    let mut tagging = Vec::new();
    if let Some(binding) = binding {
        match piece.placement {
            Some(_) if !piece.is_alive() || piece.aboard.is_some() => {}
            Some(_) if is_pinned => {
                let follow = Intent::Send(Command::Unpin(piece.id));
                tagging.push(button(ButtonKind::Plain, format!("Follow tag {}", binding.tag), follow));
            }
            Some(at) => {
                let pin =
                    Button::new(ButtonKind::Plain, "Pin here", Intent::Send(Command::Pin { piece: piece.id, at }));
                tagging.push(pin.help("Until its tag is seen to move").into());
            }
            None => {}
        }
        tagging.push(button(ButtonKind::Plain, "Drop its tag", Intent::Send(Command::Unbind(piece.id))));
    }
    if play.camera.has_picture {
        let tags = Button::new(ButtonKind::Plain, "Tags", Intent::Open(Link::Tags(None)));
        tagging.push(tags.help("Give it a tag, or another one").into());
    }
    vec![row(levels), line(pose), row(tagging)]
}

/// Turns a piece on the spot, which is no move.
fn turning(piece: &Piece, by: Degrees) -> Option<Intent> {
    let pose = piece.placement?.pose;
    let at = Placement::exact(pose.at, (pose.heading + by).normalised());
    Some(Intent::Send(Command::Pin { piece: piece.id, at }))
}
