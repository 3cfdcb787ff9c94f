//! A ruleset's menus, as data: what can be bought, switched and ordered.

use text::{Key, unknown};

use crate::model::{Choice, Design, Field, Item, Kind, Part, Points, Read};

/// A unit or an item that can be bought.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// What files and commands call it: `gyro-pistol`.
    pub key: Key,
    /// What menus call it: `Gyro Pistol`.
    pub name: String,
    /// Other keys that files and commands accept for it.
    pub aliases: Vec<Key>,
    /// The heading that it is listed under: `Guns`, `Flyers`.
    pub group: String,
    /// Its list price.
    pub cost: Points,
    /// Its stats in a few words: `12 in, 2+, 1d6`.
    pub summary: String,
    /// For a unit, its one kind; for an item, the kinds that can carry it, or none if it is not bought alone.
    pub kinds: Vec<Kind>,
    /// For an item, what can be attached to it.
    pub attachments: Vec<Choice>,
    /// The stats that can be typed for it, with their defaults.
    pub fields: Vec<Field>,
}

/// A kind of order, as an orders file and its help know it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerbInfo {
    /// The word that starts the order.
    pub key: Key,
    /// Other words for it.
    pub aliases: Vec<Key>,
    /// What it takes beside options.
    pub(crate) parts: &'static [Part],
    /// The options that it takes.
    pub options: Vec<Key>,
    /// What it does, in a sentence.
    pub help: &'static str,
}

impl VerbInfo {
    pub(crate) fn new(
        key: &str,
        aliases: &[&str],
        parts: &'static [Part],
        options: &[&str],
        help: &'static str,
    ) -> Self {
        let keys = |words: &[&str]| words.iter().copied().map(Key::new).collect();
        Self { key: key.into(), aliases: keys(aliases), parts, options: keys(options), help }
    }
}

/// Everything that a ruleset and its house rules offer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalogue {
    /// Troop types, vehicles, buildings and objects.
    pub units: Vec<Listing>,
    /// Weapons, gear and fittings.
    pub items: Vec<Listing>,
    /// What terrain can be made of, the plainest first.
    pub materials: Vec<Choice>,
    /// House-rule switches, with their defaults.
    pub switches: Vec<Field>,
    /// The kinds of order.
    pub verbs: Vec<VerbInfo>,
    /// Options that bear on whatever an order sets off, so a verb that lists one takes it even where its card has none.
    pub(crate) aftermath: Vec<Field>,
    /// A plain armed trooper, for a piece that is added in a hurry.
    pub starter: Design,
    /// What a unit of the players' own starts from. It has a size.
    pub custom: Design,
    /// The unarmed trooper that weapons' odds are quoted against.
    pub(crate) trooper: Design,
}

impl Catalogue {
    /// A design in a few words: `Trooper with Gyro Rifle and Radio`.
    pub fn describe(&self, design: &Design) -> String {
        let unit = Listing::lookup(&self.units, &design.unit).map_or_else(|| design.unit.title(), |it| it.name.clone());
        let items = text::listed(design.items.iter().map(|item| self.item_name(item)));
        if items.is_empty() { unit } else { format!("{unit} with {items}") }
    }

    /// What the players have named an item, or else what it is listed as.
    pub fn item_name(&self, item: &Item) -> String {
        let listed = || Listing::lookup(&self.items, &item.key).map_or_else(|| item.key.title(), |it| it.name.clone());
        item.stats.text("name").map_or_else(listed, str::to_owned)
    }
}

impl Listing {
    /// The entry for a unit or an item among `listings`.
    pub fn with_key<'a>(listings: &'a [Self], key: &Key) -> Option<&'a Self> {
        listings.iter().find(|listing| listing.key == *key)
    }

    /// What `listings` call a unit or an item.
    pub fn name_in(listings: &[Self], key: &Key) -> String {
        Self::with_key(listings, key).map_or_else(|| key.title(), |listing| listing.name.clone())
    }

    /// The listing with this key or name, however it is typed; or a message that suggests the nearest `what`.
    pub fn find<'a>(among: &'a [Self], what: &str, typed: &str) -> Result<&'a Self, String> {
        let found = Self::lookup(among, &Key::new(typed));
        found.ok_or_else(|| unknown(what, typed, among.iter().map(|listing| &listing.key)))
    }

    pub(crate) fn lookup<'a>(among: &'a [Self], key: &Key) -> Option<&'a Self> {
        let letters = key.letters();
        let by_name = || among.iter().find(|listing| Key::new(&listing.name) == *key);
        let by_letters = || among.iter().find(|listing| listing.key.letters() == letters);
        let by_key = among.iter().find(|listing| listing.key == *key || listing.aliases.contains(key));
        by_key.or_else(by_name).or_else(by_letters)
    }
}
