//! What an action or a change of terms is, in plain speech.

use rules::{Action, CloseCalls, Game, Order, Phrase, Referee, Settings, Side, SideId, Target, verbs};

/// The caption of an action that is about to be settled in `game`.
pub(crate) fn caption(referee: &Referee, game: &Game, action: &Action) -> Phrase {
    let Some((first, rest)) = action.orders.split_first() else { return Phrase::default() };
    let title = || referee.card(game, first).title;
    if rest.is_empty() {
        return title();
    }
    let squad = |order: &Order| game.squad_name(game.piece(order.actor?)?);
    let count = action.orders.len();
    let who = squad(first).filter(|name| rest.iter().all(|order| squad(order).as_ref() == Some(name)));
    let mark = |order: &Order| {
        let Some(Target::Piece(target)) = order.target else { return None };
        game.piece(target).map(|target| game.squad_name(target).unwrap_or_else(|| target.name.clone()))
    };
    let at = mark(first).filter(|name| rest.iter().all(|order| mark(order).as_ref() == Some(name)));
    let at = at.map(|name| format!(" at {name}")).unwrap_or_default();
    Phrase::literal(&match (who.as_deref(), first.verb.as_str()) {
        (Some(name), verbs::MOVE) => format!("{name} {}", text::agreeing(name, "moves", "move")),
        (Some(name), verbs::ATTACK) => {
            format!("{name} {} a volley of {count}{at}", text::agreeing(name, "fires", "fire"))
        }
        (None, verbs::MOVE) => format!("{count} pieces move"),
        (None, verbs::ATTACK) => format!("A volley of {count}{at}"),
        _ => format!("{}, and {} more likewise", game.say(&title()), rest.len()),
    })
}

/// The caption for new `settings` and changed `sides`. A single change is named.
pub(crate) fn terms_caption(referee: &Referee, game: &Game, settings: &Settings, sides: &[(SideId, Side)]) -> Phrase {
    let old = game.settings();
    let is_all = |changed: Settings| sides.is_empty() && changed == *settings;
    let switches = &referee.catalogue().switches;
    let switch = switches.iter().find(|switch| old.switches.get(&switch.key) != settings.switches.get(&switch.key));
    Phrase::literal(&match (sides, switch) {
        _ if game.sides().next().is_none() && !sides.is_empty() => "The sides are chosen".to_owned(),
        ([(id, side)], _) if old == settings => side_caption(settings, game.side(*id), side),
        _ if is_all(Settings { objectives: settings.objectives.clone(), turns: settings.turns, ..old.clone() }) => {
            objectives_caption(old, settings)
        }
        _ if is_all(Settings { team_names: settings.team_names.clone(), ..old.clone() }) => {
            "A team is named".to_owned()
        }
        _ if is_all(Settings { campaign: settings.campaign.clone(), ..old.clone() }) => match &settings.campaign {
            Some(campaign) => format!("This is battle {} of {}", campaign.battle, campaign.name),
            None => "This battle is of no campaign".to_owned(),
        },
        (_, Some(switch)) if is_all(Settings { switches: settings.switches.clone(), ..old.clone() }) => {
            let value = settings.switches.get(&switch.key).map_or("as in the book", String::as_str);
            format!("House rule: {} is {value}", switch.label)
        }
        _ if is_all(Settings { title: settings.title.clone(), ..old.clone() }) => {
            format!("The battle is called {}", settings.title)
        }
        _ if is_all(Settings { close_calls: settings.close_calls, ..old.clone() }) => {
            format!("Close calls: {}", close_calls_name(settings.close_calls).to_lowercase())
        }
        _ => "New terms are agreed".to_owned(),
    })
}

fn side_caption(settings: &Settings, old: Option<&Side>, side: &Side) -> String {
    let name = &side.name;
    match (old, side.team) {
        (None, _) => format!("A side joins: {name}"),
        (Some(old), _) if old.name != *name => format!("{} is now called {name}", old.name),
        (Some(old), Some(team)) if old.team != side.team => {
            format!("{name} is now in {}", settings.team_name(team).map_or(format!("team {team}"), str::to_owned))
        }
        (Some(old), None) if old.team.is_some() => format!("{name} is now in no team"),
        _ => format!("New terms are agreed for {name}"),
    }
}

fn objectives_caption(old: &Settings, new: &Settings) -> String {
    let missing_from = |all: &Settings, others: &Settings| {
        text::listed(all.objectives.iter().filter(|it| !others.objectives.contains(it)).map(|it| &it.name))
    };
    match (missing_from(new, old), missing_from(old, new), new.turns) {
        (added, ..) if !added.is_empty() => format!(
            "The battle is {}for {added}",
            if new.objectives.len() > old.objectives.len()
                && old.objectives.iter().any(|it| new.objectives.contains(it))
            {
                "also "
            } else {
                ""
            }
        ),
        (_, removed, _) if !removed.is_empty() => format!("The battle is no longer for {removed}"),
        (.., Some(turns)) => format!("Turn {turns} is the last"),
        (.., None) => "There is no turn limit".to_owned(),
    }
}

/// What players call a way to settle close calls.
pub fn close_calls_name(policy: CloseCalls) -> &'static str {
    match policy {
        CloseCalls::ShootersFavour => "Shooter's favour",
        CloseCalls::RollOff => "Roll off",
        CloseCalls::UseTheTape => "Use the tape",
    }
}

/// `4 read by the camera, 1 given by hand`.
pub fn how_thrown(dice: &[rules::ThrownDie]) -> String {
    use rules::DieSource::{Camera, Photograph, Player, Program};
    let ways = [
        (Camera, "read by the camera"),
        (Photograph, "read from a photograph"),
        (Player, "given by hand"),
        (Program, "rolled by brikscope"),
    ];
    let counted = ways.map(|(source, words)| (dice.iter().filter(|die| die.source == source).count(), words));
    counted
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, words)| format!("{count} {words}"))
        .collect::<Vec<_>>()
        .join(", ")
}
