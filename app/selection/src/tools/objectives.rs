//! Setting what the battle is fought for.

use battle::Command;
use battle::overlay::{Colour, Overlay, Pen};
use rules::{Game, Goal, Kind, Measure, Objective, ObjectiveId, Scenario, Settings, Shape};
use serde::{Deserialize, Serialize};
use tabletop::{Inches, Outline, Point};

use crate::card_parts::{
    Block, Button, ButtonKind, CardInput, Ink, Layout, TextSize, icon, line, note, pick, prompt, row, text,
};
use crate::{Effect, Intent, PlayState, Pointer, Setting};

/// A zone round a building or a terrain feature reaches this far beyond its corners.
const MARGIN: Inches = Inches(1.0);

/// What the next click on the table adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GoalKind {
    /// A zone to hold.
    #[default]
    Hold,
    /// A thing to carry off.
    Carry,
    /// A piece to protect.
    Protect,
}

#[derive(Default)]
pub(crate) struct ObjectiveTool {
    pub(crate) kind: GoalKind,
    /// A change that awaits its reply. The click that leaves a box can make another, which must build on it.
    pub(crate) sent: Option<Settings>,
}

pub(crate) fn change(play: &mut PlayState, change: impl FnOnce(&mut Settings)) {
    let mut settings = play.tools.objectives.sent.take().unwrap_or_else(|| play.game().settings().clone());
    change(&mut settings);
    play.tools.objectives.sent = Some(settings.clone());
    play.send(Command::Agree { settings, sides: Vec::new() });
}

/// The name and goal of what a click at `pointer` would add. A zone on a building or a feature goes round it.
fn pointed_at(game: &Game, kind: GoalKind, pointer: &Pointer) -> Option<(String, Goal)> {
    let table = Outline(game.settings().table.corners().to_vec());
    let spot = pointer.spot.filter(|&spot| table.contains(spot));
    let building = pointer.hull.and_then(|id| game.piece(id)).filter(|piece| piece.kind == Kind::Building);
    let building = building.and_then(|piece| Some((&piece.name, piece.outline()?)));
    let feature = || pointer.terrain.and_then(|id| game.terrain().get(&id)).map(|it| (&it.name, it.outline.clone()));
    Some(match (kind, building.or_else(feature)) {
        (GoalKind::Hold, Some((name, outline))) => {
            let centre = outline.centre();
            let reach = outline.0.iter().map(|&corner| corner.plan_distance(centre)).fold(Inches::ZERO, Inches::max);
            (name.clone(), Goal::Hold { centre, radius: Inches((reach + MARGIN).0.round()) })
        }
        (GoalKind::Hold, None) => ("Zone".to_owned(), Goal::Hold { centre: spot?, radius: Objective::USUAL_RADIUS }),
        (GoalKind::Carry, _) => ("Crate".to_owned(), Goal::Carry { at: spot? }),
        (GoalKind::Protect, _) => {
            let piece = game.piece(pointer.piece?).filter(|piece| piece.side.is_some() && piece.is_alive())?;
            (piece.name.clone(), Goal::Protect { piece: piece.id })
        }
    })
}

pub(super) fn add(play: &mut PlayState, pointer: &Pointer) {
    let kind = play.tools.objectives.kind;
    let Some((name, goal)) = pointed_at(play.game(), kind, pointer) else {
        let advice =
            if kind == GoalKind::Protect { "click a living piece of one of the sides" } else { "click on the table" };
        return play.effects.push(Effect::Warn(advice.to_owned()));
    };
    let id = play.game().next_objective();
    change(play, |settings| {
        let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
        let name = names.find(|name| settings.objectives.iter().all(|other| other.name != *name)).unwrap_or_default();
        if settings.objectives.iter().all(|other| other.goal != goal) {
            settings.objectives.push(Objective { id, name, points: goal.usual_points(), goal });
        }
    });
}

pub(crate) fn draw(overlay: &mut Overlay, play: &PlayState, pointer: &Pointer) {
    let ring = |centre: Point, radius| Shape::Ring { centre, radius };
    let shape = match pointed_at(play.game(), play.tools.objectives.kind, pointer) {
        Some((_, Goal::Hold { centre, radius })) => ring(centre, radius),
        Some((_, Goal::Carry { at })) => ring(at, Inches(0.5)),
        _ => return,
    };
    overlay.shape(&shape, Pen::dashed(Colour::WHITE.faded(0.6), 1.4));
}

/// Gives one of the card's boxes its new text.
pub(crate) fn set(play: &mut PlayState, setting: &Setting, typed: &str) {
    let (typed, measure) = (typed.trim(), Measure::of(play.game().settings()));
    let whole = typed.parse().ok().filter(|number| (1..=Objective::MOST_POINTS).contains(number));
    let mut edit = |id: ObjectiveId, edit: &dyn Fn(&mut Objective)| {
        change(play, |settings| settings.objectives.iter_mut().filter(|it| it.id == id).for_each(edit));
    };
    match (setting, whole, measure.read(typed).filter(|&radius| radius > Inches::ZERO)) {
        (&Setting::ObjectiveName(id), ..) if !typed.is_empty() => edit(id, &|it| typed.clone_into(&mut it.name)),
        (Setting::ObjectiveName(_), ..) => {}
        (&Setting::ObjectivePoints(id), Some(points), _) => edit(id, &|it| it.points = points),
        (&Setting::ObjectiveRadius(id), _, Some(new)) => edit(id, &|it| {
            if let Goal::Hold { radius, .. } = &mut it.goal {
                *radius = new;
            }
        }),
        (Setting::ObjectiveRadius(_), ..) => {
            play.effects.push(Effect::Warn("give a length, such as 4 in or 10 cm".to_owned()))
        }
        (Setting::Turns, ..) if whole.is_some() || typed.is_empty() => change(play, |settings| settings.turns = whole),
        _ => play.effects.push(Effect::Warn(format!("give a whole number from 1 to {}", Objective::MOST_POINTS))),
    }
}

pub(super) fn card(play: &PlayState) -> Vec<Block> {
    let (game, kind) = (play.game(), play.tools.objectives.kind);
    let kinds = [(GoalKind::Hold, "Zone"), (GoalKind::Carry, "Thing"), (GoalKind::Protect, "Piece to protect")];
    let [how, rule] = match kind {
        GoalKind::Hold => {
            ["Click a building, a hill or a spot to hold.", "The one team with pieces in it scores as each turn ends."]
        }
        GoalKind::Carry => [
            "Click where the thing to carry off lies.",
            "Move next to it to pick it up. It scores at the table's edge, or for whoever has it at the end.",
        ],
        GoalKind::Protect => ["Click the piece to protect.", "Its side scores if it is alive at the end."],
    };
    let turns = CardInput::Edit {
        name: "Turn limit",
        text: game.settings().turns.map(|it| it.to_string()).unwrap_or_default(),
        is_short: true,
    };
    let scenario = |scenario: Scenario| {
        let agreeing = Command::Agree { settings: scenario.applied_to(game), sides: Vec::new() };
        Button::new(ButtonKind::Small, scenario.name(), Intent::Send(agreeing)).help(scenario.about()).into()
    };
    let mut card = vec![
        pick(&kind, kinds, Intent::SetGoalKind),
        Block::Group(Layout::Tight, vec![prompt(play, how), note(rule)]),
        line([note("Turn limit"), Block::Input(Setting::Turns, turns), note("then most points win")]),
    ];
    card.extend(game.settings().objectives.iter().flat_map(|objective| [Block::Separator, entry(game, objective)]));
    let instead =
        if game.settings().objectives.is_empty() { "Or take a scenario" } else { "A scenario in place of these" };
    card.extend([Block::Separator, text(TextSize::Section, Ink::Muted, instead), row(Scenario::ALL.map(scenario))]);
    card
}

fn entry(game: &Game, objective: &Objective) -> Block {
    let (id, measure) = (objective.id, Measure::of(game.settings()));
    let short = |name, text: String| CardInput::Edit { name, text, is_short: true };
    let name = CardInput::Edit { name: "Objective's name", text: objective.name.clone(), is_short: false };
    let remove =
        icon("×", "Remove this objective", Intent::RemoveObjective(id)).named(format!("Remove {}", objective.name));
    let mut terms = vec![Block::Input(Setting::ObjectivePoints(id), short("Points", objective.points.to_string()))];
    match objective.goal {
        Goal::Hold { radius, .. } => terms.extend([
            note("points a turn, within"),
            Block::Input(Setting::ObjectiveRadius(id), short("Radius", measure.count(radius).to_string())),
            note(measure.symbol()),
        ]),
        Goal::Carry { .. } => terms.push(note("points to carry it off")),
        Goal::Protect { .. } => terms.push(note("points if it lives")),
    }
    Block::Group(
        Layout::Compact,
        vec![line([remove.into(), Block::Input(Setting::ObjectiveName(id), name)]), line(terms)],
    )
}
