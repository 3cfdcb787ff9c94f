//! Army files: TOML that a person can write, the same for every ruleset.

use text::{Document, Key, LocatedError, Node, Problem, Table, unknown};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Value, value};

use super::generator;
use crate::model::{Army, Design, Field, Item, Listing, Recruit, Settings, Values, limits, measure};
use crate::referee::Referee;
use crate::rulesets;
use crate::rulesets::RULESETS;

const VERSION: u32 = 1;
const ARMY_KEYS: &[&str] = &["version", "name", "rules", "limit", "notes", "switches", "units"];
const UNIT_KEYS: &[&str] = &["name", "unit", "count", "squad", "aboard", "items"];
const ITEM_KEYS: &[&str] = &["item", "with"];
const MOST_ALIKE: u32 = 5000;

impl Army {
    /// Reads an army file, under its ruleset as printed. Whatever is unknown gets its line and the nearest known name.
    pub fn parse(document: &Document) -> Result<Self, Problem> {
        Self::parse_with(document, &Document::new("", ""))
    }

    /// Reads an army file that may use what a house-rule file adds.
    pub fn parse_with(document: &Document, house_rules: &Document) -> Result<Self, Problem> {
        if Self::is_generated(document) {
            return generator::read(document);
        }
        let (army, units) = heading(document)?;
        let settings = army.settings().with_house_rules(house_rules)?;
        let referee = Referee::new(&settings).map_err(|why| document.problem(None, why.to_string()))?;
        enlist(army, units, &referee).map_err(|error| error.within(document))
    }

    /// Whether a file is JSON, as the community's army generator writes, rather than TOML.
    pub fn is_generated(document: &Document) -> bool {
        document.text().trim_start().starts_with('{')
    }

    /// The armies that come with a ruleset.
    pub fn ready_made(ruleset: &str) -> Vec<Self> {
        let files = rulesets::find(&Key::new(ruleset)).into_iter().flat_map(|info| info.armies);
        files.filter_map(|text| Self::parse(&Document::new("a ready-made army", text)).ok()).collect()
    }

    /// Enough points for any of them.
    pub fn usual_limit(ruleset: &str) -> Option<f64> {
        Self::ready_made(ruleset).iter().filter_map(|army| army.limit).reduce(f64::max)
    }

    /// The ruleset, limit and switches that it was built under.
    pub fn settings(&self) -> Settings {
        Settings { limit: self.limit, switches: self.switches.clone(), ..Settings::new(&self.rules) }
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let mut file = DocumentMut::new();
        file["version"] = value(i64::from(VERSION));
        file["name"] = value(&self.name);
        file["rules"] = value(self.rules.as_str());
        file.extend(self.limit.map(|limit| ("limit", written(&limit.to_string()))));
        file.extend((!self.notes.is_empty()).then_some(("notes", &self.notes)));
        if !self.switches.is_empty() {
            file["switches"] = toml_edit::Table::from_iter(all_written(&self.switches)).into();
        }
        file["units"] = ArrayOfTables::from_iter(self.units.iter().map(unit_table)).into();
        file.to_string()
    }
}

impl Referee {
    /// Reads an army file for this battle, house rules and all. An army of another ruleset is refused by name.
    pub fn read_army(&self, document: &Document) -> Result<Army, Problem> {
        let is_generated = Army::is_generated(document);
        let (army, units) = if is_generated { (generator::read(document)?, Vec::new()) } else { heading(document)? };
        self.appraise(&army).map_err(|why| document.problem(None, why.to_string()))?;
        enlist(army, units, self).map_err(|error| error.within(document))
    }
}

/// The army without its units, and those unread.
fn heading<'a>(document: &'a Document) -> Result<(Army, Vec<Node<'a>>), Problem> {
    let read = |mut table: Table<'a>| {
        table.allow(ARMY_KEYS)?;
        let Some(node) = table.take("rules") else {
            let keys = RULESETS.iter().map(|info| info.key).collect::<Vec<_>>().join(", ");
            return Err(LocatedError::new(
                0,
                format!("the army names no ruleset; add rules = \"...\" with one of {keys}"),
            ));
        };
        let rules = Key::new(&node.text("rules")?);
        rulesets::find(&rules).map_err(|why| node.error(why))?;
        let name = name(&mut table, "name")?.filter(|name| !name.is_empty());
        let mut army = Army::new(name.unwrap_or_else(|| "Army".to_owned()), &rules);
        army.notes = table.take("notes").map(|node| node.text("notes")).transpose()?.unwrap_or_default();
        if let Some(node) = table.take("limit") {
            let limit = node.text("limit")?.parse().ok().filter(|limit| (0.0..=Army::MOST_POINTS).contains(limit));
            army.limit = Some(limit.ok_or_else(|| node.error("the limit cannot be read; give points, 0 or more"))?);
        }
        for (key, node) in table.take("switches").map_or(Ok(Vec::new()), |node| Ok(node.table("switches")?.entries))? {
            army.switches.insert(key.clone(), node.text(&key)?);
            Referee::new(&army.settings()).map_err(|why| node.error(why))?;
        }
        Ok((army, table.take("units").map(Node::list).unwrap_or_default()))
    };
    read(document.table(VERSION)?).map_err(|error| error.within(document))
}

fn enlist(mut army: Army, units: Vec<Node<'_>>, referee: &Referee) -> Result<Army, LocatedError> {
    let mut places = Vec::new();
    for node in units {
        let table = node.table("each of the units")?;
        places.push(table.get("aboard").map_or(table.at, Node::at));
        army.units.push(recruit(table, referee)?);
    }
    for ((unit, carrier), at) in army.units.iter().zip(army.carriers()).zip(places) {
        if let (Some(wanted), None) = (&unit.aboard, carrier) {
            return Err(LocatedError::new(at, unknown("carrier", wanted, army.units.iter().map(|unit| &unit.name))));
        }
    }
    // An army that states no unit is read in the battle's.
    if army.switches.contains_key(measure::SWITCH) {
        referee.name_army_unit(&mut army);
    }
    Ok(army)
}

fn recruit(mut table: Table<'_>, referee: &Referee) -> Result<Recruit, LocatedError> {
    let at = table.at;
    let listing = listed(&mut table, "unit", UNIT_KEYS, &referee.catalogue().units)?;
    let squad = name(&mut table, "squad")?;
    let aboard = table.take("aboard").map(|node| node.text("aboard")).transpose()?;
    let name = name(&mut table, "name")?.unwrap_or_else(|| listing.name.clone());
    let count = table.take("count").map_or(Ok(1), |node| {
        let count = node.text("count")?.parse().ok().filter(|count| (1..=MOST_ALIKE).contains(count));
        count.ok_or_else(|| node.error(format!("the count cannot be read; give a whole number from 1 to {MOST_ALIKE}")))
    })?;
    let items = table.take("items").map(Node::list).unwrap_or_default();
    let items = items.into_iter().map(|node| item(node, &referee.catalogue().items)).collect::<Result<_, _>>()?;
    let design = Design { unit: listing.key.clone(), items, stats: rest(table, UNIT_KEYS, &listing.fields)? };
    referee.price(&design).map_err(|why| LocatedError::new(at, format!("{name}: {why}")))?;
    Ok(Recruit { name, count, squad, aboard, design })
}

fn name(table: &mut Table<'_>, key: &str) -> Result<Option<String>, LocatedError> {
    let Some(node) = table.take(key) else { return Ok(None) };
    let name = node.text(key)?;
    limits::check_name(key, &name).map_err(|why| node.error(why))?;
    Ok(Some(name))
}

fn item(node: Node<'_>, items: &[Listing]) -> Result<Item, LocatedError> {
    if !node.is_table() {
        return Ok(Item::new(&find(&node, "item", items)?.key));
    }
    let mut table = node.table("an item")?;
    let listing = listed(&mut table, "item", ITEM_KEYS, items)?;
    let attachment = |node: Node<'_>| {
        let key = Key::new(&node.text("with")?);
        let known = || items.iter().flat_map(|item| &item.attachments).map(|choice| &choice.key);
        // One that exists but does not fit is the ruleset's to object to.
        if known().any(|known| *known == key) { Ok(key) } else { Err(node.error(unknown("attachment", &key, known()))) }
    };
    let with = table.take("with").map(Node::list).unwrap_or_default().into_iter().map(attachment);
    let with = with.collect::<Result<_, _>>()?;
    Ok(Item { key: listing.key.clone(), with, stats: rest(table, ITEM_KEYS, &listing.fields)? })
}

/// The listing that a table names under the key `what`.
fn listed<'a>(
    table: &mut Table<'_>,
    what: &str,
    keys: &[&str],
    among: &'a [Listing],
) -> Result<&'a Listing, LocatedError> {
    if let Some(node) = table.take(what) {
        return find(&node, what, among);
    }
    let fields = among.iter().flat_map(|listing| &listing.fields).map(|field| field.key.as_str());
    table.allow(&keys.iter().copied().chain(fields).collect::<Vec<_>>())?;
    let example = among.first().map_or("...", |listing| &listing.key);
    Err(LocatedError::new(table.at, format!("this entry names no {what}; add {what} = \"{example}\" or the like")))
}

fn find<'a>(node: &Node<'_>, what: &str, among: &'a [Listing]) -> Result<&'a Listing, LocatedError> {
    Listing::find(among, what, &node.text(what)?).map_err(|why| node.error(why))
}

/// The keys that are left, each of which must be one of the listing's stats.
fn rest(table: Table<'_>, keys: &[&str], fields: &[Field]) -> Result<Values, LocatedError> {
    table.allow(&keys.iter().copied().chain(fields.iter().map(|field| field.key.as_str())).collect::<Vec<_>>())?;
    table.entries.into_iter().map(|(key, node)| node.text(&key).map(|text| (key, text))).collect()
}

fn unit_table(Recruit { name, count, squad, aboard, design }: &Recruit) -> toml_edit::Table {
    let mut table = toml_edit::Table::from_iter([("name", name.as_str()), ("unit", &design.unit)]);
    if *count != 1 {
        table["count"] = value(i64::from(*count));
    }
    table.extend(squad.as_ref().map(|squad| ("squad", squad)));
    table.extend(aboard.as_ref().map(|carrier| ("aboard", carrier)));
    table.extend(all_written(&design.stats));
    if !design.items.is_empty() {
        table["items"] = value(Value::from_iter(design.items.iter().map(item_value)));
    }
    table
}

fn item_value(item: &Item) -> Value {
    if item.with.is_empty() && item.stats.is_empty() {
        return item.key.as_str().into();
    }
    let mut table = InlineTable::from_iter([("item", item.key.as_str())]);
    if !item.with.is_empty() {
        table.insert("with", item.with.iter().map(Key::as_str).collect());
    }
    table.extend(all_written(&item.stats));
    table.into()
}

fn all_written(values: &Values) -> impl Iterator<Item = (&str, Value)> {
    values.iter().map(|(key, typed)| (key.as_str(), written(typed)))
}

/// Typed text as a bare number if that reads back the same, and otherwise in quotes.
fn written(typed: &str) -> Value {
    match (typed.parse::<i64>(), typed.parse::<f64>()) {
        (Ok(whole), _) if whole.to_string() == typed => whole.into(),
        (_, Ok(number)) if number.is_finite() && number.to_string() == typed => number.into(),
        _ => typed.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(units: &str) -> Result<Army, String> {
        let text = format!("version = 1\nrules = \"freeplay\"\n{units}");
        Army::parse(&Document::new("red.toml", &text)).map_err(|problem| problem.to_string())
    }

    #[test]
    fn every_ready_made_army_is_legal_and_survives_being_written() {
        for info in RULESETS {
            for text in info.armies {
                let army = Army::parse(&Document::new(info.key, text)).unwrap();
                let appraisal = Referee::new(&army.settings()).unwrap().appraise(&army).unwrap();
                assert_eq!(appraisal.objections, [], "{}", army.name);
                assert_eq!(Army::parse(&Document::new("copy", &army.to_toml())).unwrap(), army);
            }
            assert_eq!(Army::ready_made(info.key).len(), info.armies.len());
        }
    }

    #[test]
    fn letter_case_and_the_form_of_numbers_make_no_difference() {
        let clean = parse("[[units]]\nunit = \"figure\"\ncount = 2\nmove = 6\nitems = [\"weapon\"]");
        assert_eq!(parse("[[Units]]\nUnit = \"FIGURE\"\nCount = 2.0\nMove = \"6\"\nitems = \"Weapon\""), clean);
        assert_eq!(clean.unwrap().units[0].count, 2);
    }

    #[test]
    fn what_is_unknown_gets_its_line_and_a_suggestion() {
        for (units, line, advice) in [
            ("limmit = 3", 3, "\"limit\""),
            ("[switches]\nunit = \"studs\"", 4, "\"units\""),
            ("[[units]]\nunit = \"figur\"", 4, "\"figure\""),
            ("[[units]]\nuint = \"figure\"", 4, "\"unit\""),
            ("[[units]]\nunit = \"figure\"\nmoove = 3", 5, "\"move\""),
            ("[[units]]\nunit = \"figure\"\nitems = [\n\"wepon\"]", 6, "\"weapon\""),
            ("[[units]]\nunit = \"figure\"\nitems = [{ item = \"weapon\", rnage = 3 }]", 5, "\"range\""),
            ("[[units]]\nunit = \"vehicle\"\n[[units]]\nunit = \"figure\"\naboard = \"vehicel\"", 7, "\"Vehicle\""),
            ("[[units]]\nunit = \"figure\"\ncount = -1", 5, "whole number"),
            ("[[units]]\nunit = \"figure\"\nmove = nan", 3, "move"),
        ] {
            let message = parse(units).unwrap_err();
            assert!(message.starts_with(&format!("red.toml, line {line}:")) && message.contains(advice), "{message}");
        }
    }

    #[test]
    fn a_newer_version_is_refused_by_name() {
        let problem = Army::parse(&Document::new("red.toml", "version = 2\nhats = 1")).unwrap_err();
        assert!(problem.message.contains("version 2"), "{problem}");
    }
}
