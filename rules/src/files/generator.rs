//! The JSON of the community's army generator, as an army for free play.
//!
//! Its numbers are text as players typed it, and any part may be missing. What has no stat here goes into the notes.

#[cfg(test)]
mod tests;
mod weapon;

use serde_json::Value;
use text::{Document, Key, Problem};

use crate::model::{Amount, Army, Design, Dice, LARGEST, Measure, Recruit, Values, limits, measure, stats};

/// Longer notes are cut short, so that the army can still be saved as a file.
const LONGEST_NOTES: usize = 4000;

pub(super) fn read(document: &Document) -> Result<Army, Problem> {
    let json: Value = serde_json::from_str(document.text()).map_err(|why| {
        document.problem(Some(why.line()), "this is not whole JSON; export the army from the generator again")
    })?;
    let Some(squads) = json["squads"].as_array() else {
        return Err(document.problem(None, "this JSON has no \"squads\"; give a file that the army generator exported"));
    };
    let mut army = Army::new(text(&json["name"]).unwrap_or_else(|| "Army".to_owned()), "freeplay");
    army.switches.insert(measure::SWITCH.into(), Measure::Inches.name().to_owned());
    army.notes = shortened(&text(&json["rules"]).unwrap_or_default());
    let mut squad_names = Names::default();
    for (squad, number) in squads.iter().zip(1..) {
        let name = squad_names.free(text(&squad["name"]).unwrap_or_else(|| format!("Squad {number}")));
        army.units.extend(list(&squad["units"]).map(|unit| Recruit { squad: Some(name.clone()), ..recruit(unit) }));
    }
    limits::check_army(&army).map_err(|why| document.problem(None, why))?;
    Ok(army)
}

/// A string or a number on one line; none if it is blank or anything else.
fn text(value: &Value) -> Option<String> {
    let typed = value.as_str().map(str::to_owned).or_else(|| Some(value.as_f64()?.to_string()))?;
    Some(typed.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|typed| !typed.is_empty())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().filter(|entry| entry.is_object())
}

fn shortened(notes: &str) -> String {
    notes.char_indices().nth(LONGEST_NOTES).map_or(notes.to_owned(), |(end, _)| format!("{}…", &notes[..end]))
}

/// `7,5` is 7.5. `1,500` could be either, and is left alone.
fn with_decimal_point(typed: &str) -> String {
    let decimals = typed.split_once(',').map(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
    if matches!(decimals, Some(1 | 2)) { typed.replace(',', ".") } else { typed.to_owned() }
}

fn number(typed: &str) -> Option<f64> {
    with_decimal_point(typed).parse().ok().filter(|number: &f64| number.abs() <= LARGEST)
}

/// A length in inches, unless it names another unit.
fn length(typed: &str) -> Option<String> {
    let amount = Amount::read(&with_decimal_point(typed)).filter(|amount| (0.0..=LARGEST).contains(&amount.number))?;
    Some(format!("{} {}", amount.number, amount.unit.unwrap_or_default().symbol()))
}

fn dice(typed: &str) -> Option<Dice> {
    typed.parse().ok().or_else(|| number(typed)?.to_string().parse().ok())
}

/// Names that are told apart by a number where they would be the same.
#[derive(Default)]
struct Names(std::collections::HashMap<Key, u32>);

impl Names {
    fn free(&mut self, name: String) -> String {
        match self.0.entry(Key::new(&name)).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} {count}"),
        }
    }
}

/// What is left in words, of one unit.
#[derive(Default)]
struct Notes(Vec<String>);

impl Notes {
    /// A typed value as `read` takes it. One that it does not take is noted.
    fn take<T>(&mut self, label: &str, value: &Value, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let typed = text(value)?;
        let taken = read(&typed);
        self.0.extend(taken.is_none().then(|| format!("{label} {typed}")));
        taken
    }

    /// An entry by the first of `keys`, with the rest as details.
    fn describe(&mut self, entry: &Value, keys: &[&str]) {
        let detail = |&key: &&str| {
            Some(without_tags(&text(&entry[key])?))
                .filter(|it| it != "-")
                .map(|it| if key == "size" { format!("size {it}") } else { it })
        };
        match &keys.iter().filter_map(detail).collect::<Vec<_>>()[..] {
            [] => {}
            [name] => self.0.push(name.clone()),
            [name, details @ ..] => self.0.push(format!("{name} ({})", details.join(", "))),
        }
    }
}

/// The generator's own remarks hold a little HTML.
fn without_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('>').filter(|(tag, _)| tag.starts_with(|it: char| it.is_ascii_alphabetic() || it == '/'))
        {
            Some((_, rest)) => plain.extend([" ", rest]),
            None => plain.extend(["<", part]),
        }
    }
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn recruit(unit: &Value) -> Recruit {
    let mut notes = Notes::default();
    let is_minifig = unit["isMinifigure"] == true;
    let kind = match unit["unitIcon"].as_str() {
        _ if is_minifig => "minifig",
        Some("tank" | "catapult" | "ship" | "submarine") => "vehicle",
        Some("space-ship" | "fighter-jet") => "flyer",
        _ => "figure",
    };
    let count =
        |typed: &str| number(typed.trim_matches(['x', 'X', '×', ' '])).filter(|it| it.fract() == 0.0 && *it >= 1.0);
    let count = notes.take("Number", &unit["unit_number"], count).map_or(1, |count| count as u32);
    let skill = notes.take("Action", &unit["action"], dice).or(is_minifig.then(|| Dice::new(1, 6)));
    let extras = ["equipment", "magik"].into_iter().flat_map(|key| list(&unit[key]));
    let extras: f64 = extras.filter_map(|extra| number(&text(&extra["cost"])?)).sum();
    let cost = notes.take("Value", &unit["value"], number).unwrap_or_default() + extras;
    let typed = [
        ("size", notes.take("Size", &unit["size"], length)),
        ("move", notes.take("Move", &unit["move"], length)),
        ("armor", notes.take("Armor", &unit["armor"], dice).map(String::from)),
        (stats::COST, (cost > 0.0).then(|| cost.min(LARGEST).to_string())),
    ];
    let mut stats: Values = typed.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
    let mut names = Names::default();
    let items =
        list(&unit["weapons"]).map(|weapon| weapon::item(weapon, skill, &mut names, &mut notes)).collect::<Vec<_>>();
    notes.0.extend(skill.filter(|_| items.is_empty() && !is_minifig).map(|skill| format!("Action {skill}")));
    notes
        .0
        .extend(text(&unit["power"]).filter(|power| !is_minifig || power != "1").map(|power| format!("Power {power}")));
    notes.0.extend((unit["hasDeflection"] == true).then(|| "Deflection".to_owned()));
    list(&unit["equipment"]).for_each(|gear| notes.describe(gear, &["type", "size", "notes", "remark"]));
    list(&unit["specialties"]).for_each(|specialty| notes.describe(specialty, &["name", "description"]));
    list(&unit["magik"]).for_each(|magik| notes.describe(magik, &["element", "die", "genre", "cliche"]));
    notes.0.splice(0..0, text(&unit["custom_notes"]));
    stats.extend((!notes.0.is_empty()).then(|| (stats::NOTES.into(), shortened(&notes.0.join("; ")))));
    let name = text(&unit["name"]).unwrap_or_else(|| Key::new(kind).title());
    Recruit { count, ..Recruit::new(name, Design { unit: kind.into(), items, stats }) }
}
