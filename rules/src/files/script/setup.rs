//! The lines that set a battle up or steer it, rather than order a piece.

use std::time::Duration;

use strum::{AsRefStr, EnumString, VariantNames};
use tabletop::{Inches, TableSize, TagId};
use text::{Key, unknown};

use super::quantities::plain;
use super::words::{Words, name_key};
use super::{Step, names, objective, quantities, side, terrain};
use crate::model::{Amount, Army, CloseCalls, Game, HouseRules, Measure, Mount, Settings, Values, limits};
use crate::referee::Referee;

const VERSION: u32 = 1;
const LONGEST_WAIT: f64 = 86_400.0;

/// The first word of such a line.
#[derive(Clone, Copy, PartialEq, Eq, AsRefStr, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Directive {
    Version,
    Rules,
    Title,
    Table,
    TableFile,
    LensFile,
    Limit,
    Switch,
    CloseCalls,
    HouseRules,
    Seed,
    Side,
    Team,
    Terrain,
    Objective,
    Turns,
    Scenario,
    Bind,
    Photo,
    Wait,
    Star,
    Undo,
    Redo,
}

fn take_directive(words: &mut Words<'_>) -> Option<Directive> {
    words.longest(|key| key.parse().ok())
}

pub(super) fn directive(words: &Words<'_>) -> Option<Directive> {
    take_directive(&mut words.clone())
}

pub(super) fn read(
    directive: Directive,
    words: &mut Words<'_>,
    referee: &Referee,
    game: &Game,
) -> Result<Vec<Step>, String> {
    take_directive(words);
    let mut path = || match words.rest() {
        "" => Err("the file is missing; give its path"),
        path => Ok(path.to_owned()),
    };
    let mut settings = game.settings().clone();
    match directive {
        Directive::Version => return text::check_version(words.number(), VERSION).map(|()| Vec::new()),
        Directive::Side => return side::read(words, game),
        Directive::TableFile => return Ok(vec![Step::TableFile { path: path()? }]),
        Directive::LensFile => return Ok(vec![Step::LensFile { path: path()? }]),
        Directive::Photo => return Ok(vec![Step::Photo { path: path()? }]),
        Directive::Seed => {
            return Ok(vec![Step::Seed(words.number().ok_or("the seed cannot be read; give a whole number")?)]);
        }
        Directive::Terrain => return Ok(vec![terrain::read(words, referee, game)?]),
        Directive::Bind => return Ok(vec![bind(words, game)?]),
        Directive::Wait => return Ok(vec![wait(words)?]),
        Directive::Star => return Ok(vec![Step::Star]),
        Directive::Undo => return Ok(vec![Step::Undo]),
        Directive::Redo => return Ok(vec![Step::Redo]),
        Directive::HouseRules => match path()? {
            none if Key::new(&none) == "none" => settings.house_rules = HouseRules::default(),
            path => return Ok(vec![Step::HouseRules { path }]),
        },
        Directive::Rules => settings = with_rules(game, &words.phrase(&[]).unwrap_or_default())?,
        Directive::Title if words.peek().is_empty() => return Err("the title is missing; give one".into()),
        Directive::Title => {
            words.text().clone_into(&mut settings.title);
            limits::check_name("title", &settings.title)?;
        }
        Directive::Table => settings.table = table_size(words.rest(), Measure::of(&settings))?,
        Directive::Team => {
            let team = words.number().ok_or("the team cannot be read; write team 1 and its name")?;
            let name = Some(words.text()).filter(|name| !name.is_empty()).ok_or("the team has no name; give it one")?;
            limits::check_name("name", name)?;
            settings.name_team(team, name);
        }
        Directive::Objective => objective::read(words, game, &mut settings.objectives)?,
        Directive::Turns if words.eat(&["none"]) => settings.turns = None,
        Directive::Turns => settings.turns = Some(objective::whole(words, "turns")?),
        Directive::Scenario => settings = objective::scenario(words)?.applied_to(game),
        Directive::Limit => settings.limit = limit(words)?,
        Directive::Switch => settings.switches.extend([switch(words, referee)?]),
        Directive::CloseCalls => settings.close_calls = close_calls(words.rest())?,
    }
    words.finish()?;
    Referee::new(&settings).map_err(|why| why.to_string())?;
    if settings == *game.settings() {
        return Ok(Vec::new());
    }
    let caption = match directive {
        Directive::Switch => "The players agree on a house rule".into(),
        _ => format!("The players agree on the {}", directive.as_ref().replace('-', " ")).into(),
    };
    Ok(vec![Step::Edit { caption, events: referee.agree(game, settings) }])
}

/// `switch crew-cost 0`, or a switch alone to turn it on.
fn switch(words: &mut Words<'_>, referee: &Referee) -> Result<(Key, String), String> {
    let switches = &referee.catalogue().switches;
    let known = |key: &Key| switches.iter().any(|switch| switch.key == *key).then(|| key.clone());
    let key = words.assignment().or_else(|| words.longest(known)).or_else(|| words.word().map(Key::from));
    let key = key.ok_or("the switch is missing; name one")?;
    Ok((key, words.phrase(&[]).map_or_else(|| "on".to_owned(), |value| plain(&value))))
}

fn with_rules(game: &Game, typed: &str) -> Result<Settings, String> {
    let (old, rules) = (game.settings().clone(), Key::new(typed));
    if old.rules == rules {
        return Ok(old);
    }
    if game.pieces().next().is_some() {
        return Err(format!("this battle is being fought under {}, not {rules}; start a new battle", old.rules));
    }
    Ok(Settings { rules, switches: Values::new(), house_rules: HouseRules::default(), ..old })
}

fn table_size(typed: &str, measure: Measure) -> Result<TableSize, String> {
    let unreadable = || format!("\"{typed}\" is no table size; write it like 48 x 36 or 120 x 90 cm");
    let sides = typed.to_lowercase().replace("by", "x").replace(['(', ')'], " ");
    let sides: Option<Vec<Amount>> = sides.split(['x', '×', '*']).map(Amount::read).collect();
    match *quantities::lengths(&sides.ok_or_else(unreadable)?, measure, typed)? {
        [width, depth] if width.min(depth) >= Inches(1.0) => Ok(TableSize { width, depth }),
        [_, _] => Err(format!("\"{typed}\" has a side of under an inch; give a larger table")),
        _ => Err(unreadable()),
    }
}

/// `limit 500 points` or `limit none`
pub(super) fn limit(words: &mut Words<'_>) -> Result<Option<f64>, String> {
    if words.eat(&["none"]) {
        return Ok(None);
    }
    let mut typed = words.clone().rest().split(|letter: char| letter.is_whitespace() || letter.is_alphabetic());
    typed.try_for_each(quantities::refuse_thousands)?;
    let limit = words.number_of(&["points", "point", "pts"]).filter(|limit| (0.0..=Army::MOST_POINTS).contains(limit));
    limit.map(Some).ok_or_else(|| "the limit cannot be read; give points, or none".to_owned())
}

fn close_calls(typed: &str) -> Result<CloseCalls, String> {
    match name_key(typed).replace('\'', "").as_str() {
        "shooters-favour" | "shooters-favor" => Ok(CloseCalls::ShootersFavour),
        "roll-off" => Ok(CloseCalls::RollOff),
        "use-the-tape" => Ok(CloseCalls::UseTheTape),
        _ => Err(unknown("policy", typed, ["shooters-favour", "roll-off", "use-the-tape"])),
    }
}

/// `bind Ann to tag 17 behind`
fn bind(words: &mut Words<'_>, game: &Game) -> Result<Step, String> {
    let list = names::list(words, game).ok_or_else(|| names::no_such(words, game, "piece", &[]))?;
    let [piece] = *list.checked()?.pieces else { return Err("a tag is tied to one piece; name one".into()) };
    words.eat(&["to"]);
    words.eat(&["tag"]);
    let tag = TagId(words.number().ok_or("the tag cannot be read; give the number that is printed by it")?);
    let mount =
        words.longest(|key| Mount::ALL.into_iter().find(|(_, word)| Key::new(word) == *key)).map(|(mount, _)| mount);
    if mount.is_none() && !words.is_done() {
        return Err(unknown("place for a tag", words.rest(), Mount::ALL.map(|(_, word)| word)));
    }
    Ok(Step::Bind { piece, tag, mount })
}

/// `wait 2.5 seconds` or `wait to the end`
fn wait(words: &mut Words<'_>) -> Result<Step, String> {
    let is_until = words.eat(&["to", "until"]);
    if !is_until {
        words.eat(&["for"]);
    }
    if words.longest(|key| matches!(key.as_str(), "end" | "the-end").then_some(())).is_some() {
        return Ok(Step::Wait(None));
    }
    let seconds = words.number_of(&["s", "sec", "secs", "second", "seconds"]);
    match seconds.filter(|seconds| (0.0..=LONGEST_WAIT).contains(seconds)) {
        Some(seconds) if is_until => Err(format!(
            "{seconds} could be a time on the clock, or how long to wait; for how long, write wait {seconds}"
        )),
        Some(seconds) => Ok(Step::Wait(Some(Duration::from_secs_f64(seconds.abs())))),
        None => Err(format!("the time cannot be read; give seconds from 0 to {LONGEST_WAIT}, or \"to the end\"")),
    }
}
