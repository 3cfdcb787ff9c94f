//! `brikscope army`: prices an army line by line and lists every objection to it.

use std::path::PathBuf;

use battle::files;
use media::print::{self, Paper};
use rules::{Army, Game, Line, Points, RULESETS, Recruit, Referee};
use serde::Serialize;
use text::{Document, Key, suggestion};

use super::Output;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An army file, or the JSON of the community's army generator
    #[arg(required_unless_present = "ready_made")]
    file: Option<PathBuf>,
    /// A house-rule file that adds or changes units, weapons and gear
    #[arg(long, value_name = "FILE", requires = "file")]
    house_rules: Option<PathBuf>,
    /// Also write the army's cards, to print
    #[arg(long, value_name = "FILE.pdf", requires = "file")]
    cards: Option<PathBuf>,
    /// List the ready-made armies, or print one's file to start from
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    ready_made: Option<Option<String>>,
}

#[derive(Serialize)]
struct ArmyReport<'a> {
    cost: serde_json::Number,
    legal: bool,
    objections: Vec<String>,
    name: &'a str,
    rules: &'a str,
    lines: Vec<Entry<'a>>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    count: u32,
    each: serde_json::Number,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let Some(file) = args.file else { return ready_made(args.ready_made.flatten(), output) };
    let house_rules = args.house_rules.as_deref().map_or(Ok(Document::new("", "")), Document::read)?;
    let army = Army::parse_with(&Document::read(&file)?, &house_rules)?;
    let settings = army.settings().with_house_rules(&house_rules)?;
    let referee = Referee::new(&settings).map_err(Failure::input)?;
    let appraisal = referee.appraise(&army).map_err(Failure::input)?;
    if let Some(path) = &args.cards {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf")) {
            return Err(Failure::input(format!(
                "{} does not end with .pdf; give the cards another name",
                path.display()
            )));
        }
        files::check(path)?;
        let written =
            files::write(path, &print::army_cards(&referee, &army, Paper::local()).map_err(Failure::input)?.bytes)?;
        output.note(format_args!("The cards are {}", written.path.display()));
    }
    let game = Game::new(settings);
    let objections: Vec<String> = appraisal.objections.iter().map(|one| one.with_id(&game)).collect();

    let entries = || army.units.iter().zip(&appraisal.lines);
    let limit = army.limit.map(|limit| format!(" of {limit}")).unwrap_or_default();
    let mut lines = vec![format!("{} ({})\n", army.name, army.rules)];
    lines.extend(entries().map(|(unit, line)| entry_text(unit, line)));
    lines.push(format!("{:>7}  points{limit}\n", appraisal.cost));
    lines.push(if objections.is_empty() { "The army is legal." } else { "The army is not legal:" }.to_owned());
    lines.extend(objections.iter().map(|objection| format!("- {objection}")));
    let notes = army.all_notes();
    lines.extend((!notes.is_empty()).then(|| "\nThese are notes, which the players apply themselves:".to_owned()));
    lines.extend(notes.iter().map(|note| format!("- {note}")));

    let verdict = ArmyReport {
        cost: json_number(appraisal.cost),
        legal: objections.is_empty(),
        objections,
        notes,
        name: &army.name,
        rules: &army.rules,
        lines: entries()
            .map(|(unit, line)| Entry { name: &unit.name, count: unit.count, each: json_number(line.each) })
            .collect(),
    };
    output.show(&verdict, lines.join("\n"))
}

/// Whole points have no decimal point.
fn json_number(points: Points) -> serde_json::Number {
    let number = points.number();
    match serde_json::Number::from_f64(number) {
        Some(fraction) if number.fract() != 0.0 => fraction,
        _ => (number as i64).into(),
    }
}

fn entry_text(unit: &Recruit, line: &Line) -> String {
    let count = if unit.count == 1 { String::new() } else { format!("{} x ", unit.count) };
    let parts: Vec<String> = line.parts.iter().map(|(label, cost)| format!("{label} {cost}")).collect();
    let total = line.each * unit.count;
    format!("{total:>7}  {count}{}: {}\n{:9}{}", unit.name, parts.join(" + "), "", line.summary)
}

fn ready_made(name: Option<String>, output: Output) -> Result<(), Failure> {
    let armies: Vec<Army> = RULESETS.iter().flat_map(|info| Army::ready_made(info.key)).collect();
    let Some(name) = name else {
        return armies.iter().try_for_each(|army| {
            let limit = army.limit.map(|limit| format!(", {limit} points")).unwrap_or_default();
            let entry = serde_json::json!({ "name": army.name, "rules": army.rules, "limit": army.limit });
            output.show(&entry, format!("{} ({}{limit})", army.name, army.rules))
        });
    };
    let army = armies.iter().find(|army| Key::new(&army.name) == Key::new(&name)).ok_or_else(|| {
        let advice = suggestion(&name, armies.iter().map(|army| &army.name));
        Failure::input(format!("there is no ready-made army \"{name}\"; {advice}"))
    })?;
    let text = army.to_toml();
    output.show(&serde_json::json!({ "name": army.name, "file": text }), text.trim_end())
}
