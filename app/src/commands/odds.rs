//! `brikscope odds`: the exact odds of one attack, blast or roll.

mod roll;

use std::collections::BTreeMap;
use std::path::PathBuf;

use rules::{Chance, Design, Dice, Game, Item, Listing, OddsRequest, Quote, Referee, Settings};
use serde::Serialize;
use tabletop::Inches;
use text::{Document, Key};

use super::Output;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Dice such as 2d6!, 4d6kh3 or "10d6>=4", in place of an attack. Odds follow each die through 5 bonus dice
    #[arg(long, value_name = "DICE", conflicts_with_all = ["rules", "attacker", "blast", "target", "distance"])]
    roll: Option<Dice>,
    /// The ruleset: tome, professionals, legowars or freeplay
    #[arg(long, value_name = "R", required_unless_present = "roll")]
    rules: Option<String>,
    /// The attacking unit, such as spaceman
    #[arg(long, value_name = "UNIT", required_unless_present_any = ["blast", "roll"], requires = "weapon")]
    attacker: Option<String>,
    /// Its weapon, with any attachments after a +
    #[arg(long, value_name = "WEAPON", requires = "attacker")]
    weapon: Option<String>,
    /// The damage of a blast, such as 3d10+3, in place of an attacker
    #[arg(long, value_name = "DICE", conflicts_with_all = ["attacker", "weapon"])]
    blast: Option<Dice>,
    /// The unit that is attacked
    #[arg(long, value_name = "UNIT", required_unless_present = "roll")]
    target: Option<String>,
    /// What the target wears or carries
    #[arg(long, value_name = "G,G", value_delimiter = ',')]
    target_gear: Vec<String>,
    /// Inches from the attacker, or from the blast's centre
    #[arg(long, value_name = "IN", allow_negative_numbers = true, required_unless_present = "roll")]
    distance: Option<f64>,
    /// The target has cover
    #[arg(long)]
    cover: bool,
    /// Set a house-rule switch; KEY alone turns it on
    #[arg(long, value_name = "KEY=VALUE")]
    switch: Vec<String>,
    /// A house-rule file that adds or changes units, weapons and gear
    #[arg(long, value_name = "FILE")]
    house_rules: Option<PathBuf>,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    attack: Option<Attack>,
    p_kill: Chance,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    details: BTreeMap<Key, Chance>,
}

/// What a bare blast does not have.
#[derive(Serialize)]
struct Attack {
    legal: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objections: Vec<String>,
    p_hit: Chance,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    if let Some(dice) = args.roll {
        return roll::run(dice, output);
    }
    let settings = args.settings()?;
    let referee = Referee::new(&settings).map_err(Failure::input)?;
    let query = args.query(&referee);
    let Quote { objections, odds, details, .. } = referee.quote(&query).map_err(Failure::input)?;
    let game = Game::new(settings);
    let objections: Vec<String> = objections.iter().map(|objection| objection.with_id(&game)).collect();

    let mut lines: Vec<String> = objections.iter().map(|objection| format!("Not allowed: {objection}")).collect();
    let hit = query.attacker.is_some().then_some(("Hit".to_owned(), &odds.hit));
    let further = details.iter().map(|(key, chance)| (key.title(), chance));
    let chances: Vec<(String, &Chance)> =
        hit.into_iter().chain([("Kill".to_owned(), &odds.kill)]).chain(further).collect();
    let width = chances.iter().map(|(label, _)| label.len()).max().unwrap_or_default();
    lines.extend(
        chances.iter().map(|(label, chance)| format!("{label:width$}  {:5.1}%  {chance}", chance.to_f64() * 100.0)),
    );

    let attack = query.attacker.map(|_| Attack { legal: objections.is_empty(), objections, p_hit: odds.hit });
    output.show(&Answer { attack, p_kill: odds.kill, details: details.into_iter().collect() }, lines.join("\n"))
}

impl Args {
    fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::new(self.rules.as_deref().unwrap_or_default());
        for switch in &self.switch {
            let (key, value) = switch.split_once('=').unwrap_or((switch, "on"));
            settings.switches.insert(key.into(), value.to_owned());
        }
        if let Some(path) = &self.house_rules {
            settings = settings.with_house_rules(&Document::read(path)?)?;
        }
        Ok(settings)
    }

    fn query(&self, referee: &Referee) -> OddsRequest {
        let catalogue = referee.catalogue();
        // What the menus leave out, such as bare fists, is the ruleset's to know or to refuse.
        let key =
            |among, typed: &str| Listing::find(among, "", typed).map_or(Key::new(typed), |found| found.key.clone());
        let item = |typed: &String| {
            let mut parts = typed.split('+');
            let key = key(&catalogue.items, parts.next().unwrap_or_default());
            Item { with: parts.map(Key::new).collect(), ..Item::new(&key) }
        };
        let design = |unit: &str, items: &[String]| Design {
            unit: key(&catalogue.units, unit),
            items: items.iter().filter(|typed| !typed.trim().is_empty()).map(item).collect(),
            ..Design::default()
        };
        OddsRequest {
            attacker: self.attacker.as_ref().map(|unit| design(unit, self.weapon.as_slice())),
            target: design(self.target.as_deref().unwrap_or_default(), &self.target_gear),
            blast: self.blast,
            distance: Inches(self.distance.unwrap_or_default()),
            cover: self.cover,
        }
    }
}
