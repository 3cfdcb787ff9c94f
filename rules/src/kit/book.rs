//! A catalogue of figures in TOML, with house-rule files laid over it.

use text::{Document, Key, Problem, unknown};

use crate::kit::{Flaw, Node, Spec, Table, spec};
use crate::model::{Figures, Read, Settings};

const VERSION: u32 = 1;

/// One unit, weapon or piece of gear.
pub(crate) struct Entry {
    pub(crate) key: Key,
    pub(crate) figures: Figures,
}

/// A section's name and the figures that its entries may have.
pub(crate) type Section = (&'static str, &'static [Spec]);

impl Entry {
    pub(crate) fn name(&self) -> String {
        self.figures.text("name").map_or_else(|| self.key.title(), str::to_owned)
    }
}

/// The entries of each section: those `printed`, changed and added to by the settings' house rules.
pub(crate) fn read<const N: usize>(
    printed: &str,
    settings: &Settings,
    sections: [Section; N],
) -> Result<[Vec<Entry>; N], Problem> {
    let mut entries = sections.map(|_| Vec::new());
    for document in std::iter::once(Document::new("the catalogue", printed)).chain(settings.house_rules.documents()) {
        let mut table = Table::read(&document, VERSION)?;
        let mut lay_over = || {
            check_ruleset(&mut table, &settings.rules)?;
            let names = sections.iter().map(|section| section.0);
            table.allow(&["version", "rules", "name"].into_iter().chain(names).collect::<Vec<_>>())?;
            for ((name, specs), entries) in sections.into_iter().zip(&mut entries) {
                let Some(section) = table.take(name) else { continue };
                section
                    .table(name)?
                    .entries
                    .into_iter()
                    .try_for_each(|(key, node)| enter(entries, specs, key, node))?;
            }
            Ok(())
        };
        lay_over().map_err(|flaw: Flaw| flaw.within(&document))?;
    }
    Ok(entries)
}

fn check_ruleset(table: &mut Table, ours: &Key) -> Result<(), Flaw> {
    let Some(node) = table.take("rules") else { return Ok(()) };
    match Key::new(&node.text("rules")?) {
        theirs if theirs == *ours => Ok(()),
        theirs => Err(node.flaw(format!("these are house rules for {theirs}, not {ours}; pick a file for {ours}"))),
    }
}

/// Changes an entry, or adds one. A new one copies the entry that it is `like`, so that a misspelt key is noticed.
fn enter(entries: &mut Vec<Entry>, specs: &[Spec], key: Key, node: Node) -> Result<(), Flaw> {
    let mut table = node.table(&key)?;
    let find = |key: &str| entries.iter().position(|entry| entry.key == key);
    let keys = || entries.iter().map(|entry| &entry.key);
    let own = find(&key);
    let mut figures = match (table.take("like"), own) {
        (Some(like), _) => {
            let model = Key::new(&like.text("like")?);
            let model = find(&model).ok_or_else(|| like.flaw(unknown("entry", &model, keys())))?;
            let mut figures = entries[model].figures.clone();
            figures.remove("name");
            figures
        }
        (None, Some(own)) => entries[own].figures.clone(),
        (None, None) if table.entries.iter().any(|(figure, _)| *figure == "kind") => Figures::new(),
        (None, None) => {
            let unknown = unknown("entry", &key, keys());
            return Err(Flaw::new(table.at, format!("{unknown} To add a new one, say what it is like = \"...\"")));
        }
    };
    for (figure, node) in table.entries {
        let value = node.text(&figure)?;
        spec::check_one(specs, &figure, &value).map_err(|why| node.flaw(why))?;
        figures.insert(figure, value);
    }
    match own {
        Some(own) => entries[own].figures = figures,
        None => entries.push(Entry { key, figures }),
    }
    Ok(())
}
