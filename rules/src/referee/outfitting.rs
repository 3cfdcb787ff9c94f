//! What a design could carry, found by trying each item against the ruleset's own objections.

use tabletop::Inches;

use super::Referee;
use crate::model::{Army, Design, Item, Kind, Listing, Odds, OddsRequest, Recruit};

/// Odds are quoted at the first of these at which the attack is legal: beyond point blank, or else hand to hand.
const DISTANCES: [Inches; 2] = [Inches(3.0), Inches(0.5)];

/// An item that a design could have.
#[derive(Clone, Debug, PartialEq)]
pub struct Fitting {
    /// The item.
    pub listing: Listing,
    /// The design with it, and with any mount that it needs.
    pub design: Design,
    /// The name of the item that must go to make room.
    pub replaces: Option<String>,
    /// Whether the rules have nothing against that design that they had not before.
    pub fits: bool,
    /// A weapon's odds against an unarmed trooper nearby.
    pub odds: Option<Odds>,
}

impl Referee {
    /// Every item that is made for this kind of piece, those that are made above all for it first.
    pub fn fittings(&self, design: &Design) -> Vec<Fitting> {
        let Some(kind) = self.kind_of(design) else { return Vec::new() };
        let faults = self.faults(design);
        let mut listings: Vec<&Listing> =
            self.catalogue.items.iter().filter(|item| item.kinds.contains(&kind)).collect();
        listings.sort_by_key(|item| (item.kinds[0] == Kind::Figure) != (kind == Kind::Figure));
        listings.into_iter().map(|listing| self.fitting(design, listing, faults)).collect()
    }

    /// What sort of piece a design makes.
    pub fn kind_of(&self, design: &Design) -> Option<Kind> {
        Listing::lookup(&self.catalogue.units, &design.unit)?.kinds.first().copied()
    }

    fn fitting(&self, design: &Design, listing: &Listing, faults: usize) -> Fitting {
        let mounted =
            listing.attachments.iter().map(|mount| Item { with: vec![mount.key.clone()], ..Item::new(&listing.key) });
        let forms: Vec<Item> = std::iter::once(Item::new(&listing.key)).chain(mounted).collect();
        let with = |item: &Item, dropped: Option<usize>| {
            let mut design = design.clone();
            let replaces = dropped.map(|slot| self.catalogue.item_name(&design.items.remove(slot)));
            design.items.push(item.clone());
            (design, replaces)
        };
        let others = (0..design.items.len()).filter(|&slot| design.items[slot].key != listing.key).map(Some);
        let mut tries =
            std::iter::once(None).chain(others).flat_map(|dropped| forms.iter().map(move |item| (item, dropped)));
        let found = tries.find(|&(item, dropped)| self.faults(&with(item, dropped).0) <= faults);
        let (item, dropped) = found.unwrap_or((&forms[0], None));
        let odds = self.odds_against_a_trooper(Design { items: vec![item.clone()], ..design.clone() });
        let (design, replaces) = with(item, dropped);
        Fitting { listing: listing.clone(), design, replaces, fits: found.is_some(), odds }
    }

    /// How many objections there are to an army of this one piece.
    fn faults(&self, design: &Design) -> usize {
        let units = vec![Recruit::new("", design.clone())];
        let army = Army { units, limit: Some(Army::MOST_POINTS), ..Army::new("", self.info.key) };
        self.appraise(&army).map_or(usize::MAX, |appraisal| appraisal.objections.len())
    }

    fn odds_against_a_trooper(&self, attacker: Design) -> Option<Odds> {
        let query =
            OddsRequest { attacker: Some(attacker), target: self.catalogue.trooper.clone(), ..OddsRequest::default() };
        let mut quotes =
            DISTANCES.into_iter().filter_map(|distance| self.quote(&OddsRequest { distance, ..query.clone() }).ok());
        quotes.find(|quote| quote.objections.is_empty()).map(|quote| quote.odds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Settings;

    fn fittings(rules: &str, unit: &str, items: &[&str]) -> Vec<Fitting> {
        Referee::new(&Settings::new(rules)).unwrap().fittings(&Design::new(unit, items))
    }

    fn named<'a>(all: &'a [Fitting], key: &str) -> &'a Fitting {
        all.iter().find(|fitting| fitting.listing.key == key).unwrap()
    }

    #[test]
    fn a_trooper_is_offered_what_his_hands_hold_with_its_odds() {
        let all = fittings("tome", "spaceman", &["gyro-rifle"]);
        let [pistol, gun, claws] = ["gyro-pistol", "death-gun", "claws"].map(|key| named(&all, key));
        assert_eq!((pistol.fits, pistol.replaces.as_deref()), (true, None));
        assert_eq!(pistol.odds.as_ref().unwrap().kill.to_string(), "5/36");
        assert_eq!((gun.fits, gun.replaces.as_deref(), claws.fits), (true, Some("Gyro Rifle"), false));
        assert_eq!(named(&all, "cb").odds, None);
    }

    #[test]
    fn a_vehicle_is_offered_heavy_weapons_first_and_none_too_long_for_it() {
        for (rules, unit) in [("tome", "ground-small"), ("legowars", "small-vehicle")] {
            let all = fittings(rules, unit, &[]);
            assert_eq!(all[0].listing.kinds[0], Kind::Vehicle);
            assert!(named(&all, "missile-mk1").fits && !named(&all, "missile-mk5").fits, "{rules}");
            assert!(named(&all, "missile-mk1").odds.is_some(), "{rules}");
        }
    }
}
