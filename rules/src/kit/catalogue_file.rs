//! A ruleset's printed catalogue in TOML, with the battle's house-rule files laid over it.

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use text::{Document, Key, LocatedError, Node, Problem, Table, unknown};

use crate::model::{Bounds, Dice, Field, Input, LARGEST, Settings};

const VERSION: u32 = 1;
/// Entries that no book has. A house rule that gives one of these keys a `type` means an entry of its own.
const STARTING_POINTS: &[&str] = &["creature", "claws", "minifig", "gun"];
/// The keys whose values are words, even where they look like a number or dice.
const WORDS: &[&str] = &["name", "about", "note", "aliases", "kit", "specialties"];

/// What the entries of one section may hold, beyond what their type says.
pub(crate) struct Section {
    pub(crate) name: &'static str,
    /// Where sections share a type of entry, the keys and the values of `type` that belong in this one.
    pub(crate) only: Option<(&'static [&'static str], &'static [&'static str])>,
    /// The keys whose numbers may be below 0.
    pub(crate) signed: &'static [&'static str],
    /// What dice may come to.
    pub(crate) dice: Bounds,
    /// Whether stored battles hold what would otherwise be refused, and must still open: any number in quotes, words
    /// of any length, and a bare number for `like`, which means nothing.
    pub(crate) is_lax: bool,
}

/// The files that make up a catalogue, each adding to and changing those before it.
pub(crate) struct CatalogueFile {
    printed: Vec<Document>,
    house_rules: Vec<Document>,
}

impl CatalogueFile {
    /// Checks that the house rules have only these `sections`, and are for a ruleset that one of the `printed` is for.
    pub(crate) fn layered(printed: &[&str], settings: &Settings, sections: &[Section]) -> Result<Self, Problem> {
        let printed: Vec<Document> = printed.iter().map(|text| Document::new("the catalogue", text)).collect();
        let house_rules: Vec<Document> = settings.house_rules.documents().collect();
        let keys: Vec<&str> =
            ["version", "rules", "name"].into_iter().chain(sections.iter().map(|it| it.name)).collect();
        let mut rulesets = Vec::new();
        for (index, document) in printed.iter().chain(&house_rules).enumerate() {
            let table = document.table(VERSION)?;
            if let Some(node) = table.get("rules") {
                let (ours, theirs) =
                    (&settings.rules, Key::from(node.text("rules").map_err(|it| it.within(document))?));
                if index >= printed.len() && !rulesets.contains(&theirs) {
                    let foreign = format!("these are house rules for {theirs}, not {ours}; pick a file for {ours}");
                    return Err(document.problem_at(node.at(), foreign));
                }
                rulesets.push(theirs);
            }
            table.allow(&keys).map_err(|error| error.within(document))?;
        }
        Ok(Self { printed, house_rules })
    }

    /// The entries of a section. Each has a `name`, by default that of its key.
    pub(crate) fn section<T: DeserializeOwned>(&self, section: &Section) -> Result<EntryTable<T>, Problem> {
        let (mut typed, mut entries) = (EntryTable::default(), EntryTable::default());
        for (index, document) in self.printed.iter().chain(&self.house_rules).enumerate() {
            let Some(node) = document.table(VERSION)?.take(section.name) else { continue };
            let lay_over = || {
                for (key, node) in node.table(section.name)?.entries {
                    let entry = section.changed(&typed, &key, node, index < self.printed.len())?;
                    // What it held before was readable, so any error is in this file.
                    entries.insert(key.clone(), Node::from(entry.clone()).parse()?);
                    typed.insert(key, entry);
                }
                Ok(())
            };
            lay_over().map_err(|error: LocatedError| error.within(document))?;
        }
        Ok(entries)
    }
}

impl Section {
    /// An entry with one file's changes. It starts from the one that it is `like`, or else from its own older self.
    fn changed<'a>(
        &self,
        older: &EntryTable<Table<'a>>,
        key: &Key,
        node: Node<'a>,
        is_printed: bool,
    ) -> Result<Table<'a>, LocatedError> {
        let mut changes = node.table(key)?;
        // Stored LEGOWARS and free play files say `kind` for `type`.
        if let Some(kind) = changes.take("kind") {
            changes.entries.insert(0, ("type".into(), kind));
        }
        let is_void = |like: &Node<'_>| self.is_lax && !like.is_quoted() && like.clone().parse::<i64>().is_ok();
        let mut entry = match (changes.take("like").filter(|like| !is_void(like)), older.get(key)) {
            (Some(like), _) => {
                let mut model =
                    older.find("entry", &Key::from(like.text("like")?)).map_err(|why| like.error(why))?.clone();
                model.entries.retain(|(key, _)| !matches!(key.as_str(), "name" | "aliases"));
                model
            }
            (None, Some(_)) if STARTING_POINTS.contains(&key.as_str()) && changes.get("type").is_some() => {
                Table::default()
            }
            (None, Some(own)) => own.clone(),
            (None, None) if is_printed || changes.get("type").is_some() => Table::default(),
            // A new entry says what it is, so that a misspelt key is noticed.
            (None, None) => {
                let advice = "To add a new one, give its type or what it is like";
                return Err(LocatedError::new(changes.at, format!("{} {advice}", unknown("entry", key, older.keys()))));
            }
        };
        if let Some((keys, _)) = self.only {
            changes.allow(&[&["type", "name"], keys].concat())?;
        }
        for (stat, node) in changes.entries {
            entry.entries.retain(|(old, _)| old.letters() != stat.letters());
            // A blank takes a stat back to its default.
            if !node.text(&stat).is_ok_and(|value| value.is_empty()) {
                let node = self.checked(&stat, node)?;
                entry.entries.push((stat, node));
            }
        }
        if entry.get("name").is_none() {
            entry.entries.push(("name".into(), Node::quoted(changes.at, key.title())));
        }
        Ok(entry)
    }

    /// A stat's value as the rules may read it. Where the section is lax, a number in quotes is brought within bounds.
    fn checked<'a>(&self, stat: &str, node: Node<'a>) -> Result<Node<'a>, LocatedError> {
        let is_words = WORDS.contains(&stat);
        if is_words && self.is_lax {
            return Ok(node);
        }
        let value = node.text(stat)?;
        let field = |input| Field::new(stat, "", input, "");
        let field = match (self.only, value.parse::<f64>()) {
            _ if is_words => return Ok(node),
            (Some((_, types)), _) if stat == "type" => field(Input::one_of(types)),
            (_, Ok(number)) if self.is_lax && node.is_quoted() => {
                let number = if number.is_nan() { 0.0 } else { number.clamp(-LARGEST, LARGEST) };
                return Ok(Node::quoted(node.at(), number.to_string()));
            }
            (_, Ok(_)) if self.signed.contains(&stat) => field(Input::Number).within(Bounds::SIGNED),
            (_, Ok(_)) => field(Input::Number),
            _ if value.parse::<Dice>().is_ok() => field(Input::Dice).within(self.dice),
            _ => return Ok(node),
        };
        field.check(&value).map_err(|why| node.error(why))?;
        Ok(node)
    }
}

/// Entries in the order that they were first written, and by key.
pub(crate) struct EntryTable<T> {
    entries: Vec<(Key, T)>,
    places: FxHashMap<Key, usize>,
}

impl<T> Default for EntryTable<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: FxHashMap::default() }
    }
}

impl<T> EntryTable<T> {
    pub(crate) fn get(&self, key: &str) -> Option<&T> {
        self.entry(key).map(|(_, entry)| entry)
    }

    /// The entry, or a message that suggests the nearest `what`.
    pub(crate) fn find(&self, what: &str, key: &str) -> Result<&T, String> {
        self.get(key).ok_or_else(|| unknown(what, key, self.keys()))
    }

    /// An entry with its own key, which differs from `key` where that is an alias.
    pub(crate) fn entry(&self, key: &str) -> Option<(&Key, &T)> {
        self.entries.get(*self.places.get(key)?).map(|(key, entry)| (key, entry))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Key, &T)> {
        self.entries.iter().map(|(key, entry)| (key, entry))
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.iter().map(|(key, _)| key)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|(_, entry)| entry)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&Key, &mut T)> {
        self.entries.iter_mut().map(|(key, entry)| (&*key, entry))
    }

    /// Adds the entries of `other`.
    pub(crate) fn append(&mut self, other: Self) {
        other.entries.into_iter().for_each(|(key, entry)| self.insert(key, entry));
    }

    /// The table with each entry also under its `aliases`. An entry whose key is among those gives way.
    pub(crate) fn with_aliases(self, aliases: fn(&T) -> &[Key]) -> Self {
        let taken: Vec<Key> = self.values().flat_map(aliases).cloned().collect();
        let mut table = Self::default();
        for (key, entry) in self.entries.into_iter().filter(|(key, _)| !taken.contains(key)) {
            table.places.extend(aliases(&entry).iter().map(|alias| (alias.clone(), table.entries.len())));
            table.insert(key, entry);
        }
        table
    }

    fn insert(&mut self, key: Key, entry: T) {
        if let Some(&place) = self.places.get(&key) {
            self.entries[place].1 = entry;
        } else {
            self.places.insert(key.clone(), self.entries.len());
            self.entries.push((key, entry));
        }
    }
}
