//! Army files: TOML that a person can write, the same for every ruleset.

use text::{Document, Key, Problem, unknown};

use crate::kit::{Flaw, Node, Table};
use crate::model::{Army, Design, Field, Figures, Item, Listing, Recruit, Settings, limits, measure};
use crate::referee::Referee;
use crate::rulesets::RULESETS;

const VERSION: u32 = 1;
const ARMY_KEYS: &[&str] = &["version", "name", "rules", "limit", "switches", "units"];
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
        let (army, units) = heading(document)?;
        let settings = army.settings().with_house_rules(house_rules)?;
        let referee = Referee::new(&settings).map_err(|why| document.problem(None, why.to_string()))?;
        enlist(army, units, &referee).map_err(|flaw| flaw.within(document))
    }

    /// The armies that come with a ruleset.
    pub fn ready_made(ruleset: &str) -> Vec<Self> {
        let files = RULESETS.iter().filter(|info| Key::new(ruleset) == info.key).flat_map(|info| info.armies);
        files.filter_map(|text| Self::parse(&Document::new("a ready-made army", text)).ok()).collect()
    }

    /// The ruleset, limit and switches that it was built under.
    pub fn settings(&self) -> Settings {
        Settings { limit: self.limit, switches: self.switches.clone(), ..Settings::new(&self.rules) }
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![format!("version = {VERSION}"), words("name", &self.name), words("rules", &self.rules)];
        lines.extend(self.limit.map(|limit| figure("limit", &limit.to_string())));
        if !self.switches.is_empty() {
            lines.push("\n[switches]".to_owned());
            lines.extend(figures(&self.switches));
        }
        for Recruit { name, count, squad, aboard, design } in &self.units {
            lines.extend(["\n[[units]]".to_owned(), words("name", name), words("unit", &design.unit)]);
            lines.extend((*count != 1).then(|| format!("count = {count}")));
            lines.extend(squad.as_ref().map(|squad| words("squad", squad)));
            lines.extend(aboard.as_ref().map(|carrier| words("aboard", carrier)));
            lines.extend(figures(&design.figures));
            let items: Vec<String> = design.items.iter().map(item_text).collect();
            lines.extend((!items.is_empty()).then(|| format!("items = [{}]", items.join(", "))));
        }
        lines.join("\n") + "\n"
    }
}

impl Referee {
    /// Reads an army file for this battle, house rules and all. An army of another ruleset is refused by name.
    pub fn read_army(&self, document: &Document) -> Result<Army, Problem> {
        let (army, units) = heading(document)?;
        self.appraise(&army).map_err(|why| document.problem(None, why.to_string()))?;
        enlist(army, units, self).map_err(|flaw| flaw.within(document))
    }
}

/// The army without its units, and those unread.
fn heading(document: &Document) -> Result<(Army, Vec<Node>), Problem> {
    let read = |mut table: Table| {
        table.allow(ARMY_KEYS)?;
        let keys = || RULESETS.iter().map(|info| info.key);
        let Some(node) = table.take("rules") else {
            let keys = keys().collect::<Vec<_>>().join(", ");
            return Err(Flaw::new(0, format!("the army names no ruleset; add rules = \"...\" with one of {keys}")));
        };
        let rules = Key::new(&node.text("rules")?);
        if !keys().any(|key| rules == key) {
            return Err(node.flaw(unknown("ruleset", &rules, keys())));
        }
        let name = name(&mut table, "name")?.filter(|name| !name.is_empty());
        let mut army = Army::new(name.unwrap_or_else(|| "Army".to_owned()), &rules);
        if let Some(node) = table.take("limit") {
            let limit = node.text("limit")?.parse().ok().filter(|limit| (0.0..=1e9).contains(limit));
            army.limit = Some(limit.ok_or_else(|| node.flaw("the limit cannot be read; give points, 0 or more"))?);
        }
        for (key, node) in table.take("switches").map_or(Ok(Vec::new()), |node| Ok(node.table("switches")?.entries))? {
            army.switches.insert(key.clone(), node.text(&key)?);
            Referee::new(&army.settings()).map_err(|why| node.flaw(why))?;
        }
        Ok((army, table.take("units").map(Node::list).unwrap_or_default()))
    };
    read(Table::read(document, VERSION)?).map_err(|flaw| flaw.within(document))
}

fn enlist(mut army: Army, units: Vec<Node>, referee: &Referee) -> Result<Army, Flaw> {
    let mut places = Vec::new();
    for node in units {
        let table = node.table("each of the units")?;
        places.push(table.entries.iter().find(|(key, _)| *key == "aboard").map_or(table.at, |(_, node)| node.at));
        army.units.push(recruit(table, referee)?);
    }
    for ((unit, carrier), at) in army.units.iter().zip(army.carriers()).zip(places) {
        if let (Some(wanted), None) = (&unit.aboard, carrier) {
            return Err(Flaw::new(at, unknown("carrier", wanted, army.units.iter().map(|unit| &unit.name))));
        }
    }
    // An army that states no unit is read in the battle's.
    if army.switches.contains_key(measure::SWITCH) {
        referee.name_army_unit(&mut army);
    }
    Ok(army)
}

fn recruit(mut table: Table, referee: &Referee) -> Result<Recruit, Flaw> {
    let at = table.at;
    let listing = listed(&mut table, "unit", UNIT_KEYS, &referee.catalogue().units)?;
    let (squad, aboard) = (name(&mut table, "squad")?, table.text("aboard")?);
    let name = name(&mut table, "name")?.unwrap_or_else(|| listing.name.clone());
    let count = table.take("count").map_or(Ok(1), |node| {
        let count = node.text("count")?.parse().ok().filter(|count| (1..=MOST_ALIKE).contains(count));
        count.ok_or_else(|| node.flaw(format!("the count cannot be read; give a whole number from 1 to {MOST_ALIKE}")))
    })?;
    let items = table.take("items").map(Node::list).unwrap_or_default();
    let items = items.into_iter().map(|node| item(node, &referee.catalogue().items)).collect::<Result<_, _>>()?;
    let design = Design { unit: listing.key.clone(), items, figures: rest(table, UNIT_KEYS, &listing.fields)? };
    referee.price(&design).map_err(|why| Flaw::new(at, format!("{name}: {why}")))?;
    Ok(Recruit { name, count, squad, aboard, design })
}

fn name(table: &mut Table, key: &str) -> Result<Option<String>, Flaw> {
    let Some(node) = table.take(key) else { return Ok(None) };
    let name = node.text(key)?;
    limits::check_name(key, &name).map_err(|why| node.flaw(why))?;
    Ok(Some(name))
}

fn item(node: Node, items: &[Listing]) -> Result<Item, Flaw> {
    if !node.is_table() {
        return Ok(Item::new(&find(&node, "item", items)?.key));
    }
    let mut table = node.table("an item")?;
    let listing = listed(&mut table, "item", ITEM_KEYS, items)?;
    let attachment = |node: Node| {
        let key = Key::new(&node.text("with")?);
        let known = || items.iter().flat_map(|item| &item.attachments).map(|choice| &choice.key);
        // One that exists but does not fit is the ruleset's to object to.
        if known().any(|known| *known == key) { Ok(key) } else { Err(node.flaw(unknown("attachment", &key, known()))) }
    };
    let with = table.take("with").map(Node::list).unwrap_or_default().into_iter().map(attachment);
    let with = with.collect::<Result<_, _>>()?;
    Ok(Item { key: listing.key.clone(), with, figures: rest(table, ITEM_KEYS, &listing.fields)? })
}

/// The listing that a table names under the key `what`.
fn listed<'a>(table: &mut Table, what: &str, keys: &[&str], among: &'a [Listing]) -> Result<&'a Listing, Flaw> {
    if let Some(node) = table.take(what) {
        return find(&node, what, among);
    }
    let fields = among.iter().flat_map(|listing| &listing.fields).map(|field| field.key.as_str());
    table.allow(&keys.iter().copied().chain(fields).collect::<Vec<_>>())?;
    let example = among.first().map_or("...", |listing| &listing.key);
    Err(Flaw::new(table.at, format!("this entry names no {what}; add {what} = \"{example}\" or the like")))
}

fn find<'a>(node: &Node, what: &str, among: &'a [Listing]) -> Result<&'a Listing, Flaw> {
    Listing::find(among, what, &node.text(what)?).map_err(|why| node.flaw(why))
}

/// The keys that are left, each of which must be one of the listing's figures.
fn rest(table: Table, keys: &[&str], fields: &[Field]) -> Result<Figures, Flaw> {
    table.allow(&keys.iter().copied().chain(fields.iter().map(|field| field.key.as_str())).collect::<Vec<_>>())?;
    table.entries.into_iter().map(|(key, node)| node.text(&key).map(|text| (key, text))).collect()
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn words(key: &str, text: &str) -> String {
    format!("{key} = {}", quoted(text))
}

/// A figure, bare if it reads back as the same number.
fn figure(key: &str, value: &str) -> String {
    let is_bare = key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') && !key.is_empty();
    let key = if is_bare { key.to_owned() } else { quoted(key) };
    let is_number = value.parse::<f64>().is_ok_and(|number| number.abs() < 1e15 && number.to_string() == value);
    if is_number { format!("{key} = {value}") } else { words(&key, value) }
}

fn figures(figures: &Figures) -> impl Iterator<Item = String> {
    figures.iter().map(|(key, value)| figure(key, value))
}

fn item_text(item: &Item) -> String {
    if item.with.is_empty() && item.figures.is_empty() {
        return quoted(&item.key);
    }
    let with: Vec<String> = item.with.iter().map(|key| quoted(key)).collect();
    let with = (!with.is_empty()).then(|| format!("with = [{}]", with.join(", ")));
    let parts: Vec<String> = [words("item", &item.key)].into_iter().chain(with).chain(figures(&item.figures)).collect();
    format!("{{ {} }}", parts.join(", "))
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
