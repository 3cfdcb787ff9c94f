//! What a design costs.

use std::collections::HashSet;

use text::Key;

use super::profile::{Carried, DOTS_PER_INCH, Profile};
use super::stats::{COST, Class};
use super::{Legowars, listings};
use crate::kit::{Blueprint, field_spec};
use crate::model::{Design, Line, Read};

impl Legowars {
    pub(super) fn price(&self, design: &Design) -> Result<Blueprint, String> {
        field_spec::check("stat", &listings::unit_stats(self.units.find("unit", &design.unit)?.class), &design.stats)?;
        for item in &design.items {
            let mut specs = listings::item_stats(self.items.find("item", &item.key)?.class);
            specs.push(listings::STATE);
            field_spec::check("stat", &specs, &item.stats).map_err(|why| format!("{}: {why}", item.key))?;
            item.with.iter().try_for_each(|key| self.items.find("attachment", key).map(drop))?;
        }
        let profile = self.profile(design);
        let mut parts = vec![(profile.unit.name.clone(), self.unit_cost(profile))];
        let mut shared = HashSet::new();
        for part in profile.parts() {
            let label = if part.count() == 1 {
                part.stats.name.clone()
            } else {
                format!("{} x {}", part.count(), part.stats.name)
            };
            parts.push((label, item_cost(profile, part)));
            // Weapons that name the same mount share its turret and its hinge.
            let mount = part.item.stats.text("mount").map(Key::new);
            let unpaid =
                part.attachments().filter(|extra| mount.clone().is_none_or(|mount| shared.insert((mount, &extra.key))));
            parts.extend(unpaid.map(|extra| (extra.name.clone(), extra.cost)));
        }
        if profile.is_rebuilt() {
            parts = vec![("Rebuilt from a wreck".to_owned(), 0.0)];
        }
        let line = Line::new(parts, summary(profile));
        Ok(Blueprint { kind: profile.class().kind(), footprint: profile.footprint(), line })
    }

    fn unit_cost(&self, profile: Profile<'_>) -> f64 {
        let (printed, scale) = (profile.unit.cost, f64::from(profile.scale()));
        profile.design.stats.number("cost").unwrap_or(match profile.class() {
            Class::Driver | Class::Gunner => self.switches.crew_cost.unwrap_or(printed),
            Class::Base => printed * scale,
            _ => printed + profile.unit.cost_step * scale,
        })
    }
}

fn item_cost(profile: Profile<'_>, part: Carried<'_>) -> f64 {
    if part.stats.class != Class::Wall {
        return part.stat(COST.key, part.stats.cost) * f64::from(part.count());
    }
    let upper = if part.wall_level() > 1 { part.stats.upper_cost } else { None };
    upper.unwrap_or(part.stats.cost) * part.item.stats.number("dots").unwrap_or(part.wall_span(profile))
}

fn summary(profile: Profile<'_>) -> String {
    let (class, hp) = (profile.class(), profile.hp());
    let parts = [
        (class.is_trooper() || class.is_vehicle()).then(|| format!("Move {}", profile.speed(0).0)),
        Some(format!("{hp} {}", super::damage::points_name(class))),
        (profile.protection() > 0).then(|| format!("protection {}", profile.protection())),
        (profile.levels() > 1).then(|| format!("{} levels", profile.levels())),
        (!profile.has_controls()).then(|| "no controls: it only goes straight".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl Carried<'_> {
    pub(super) fn wall_level(self) -> i32 {
        self.item.stats.whole("level").unwrap_or(1).max(1)
    }

    /// The side of its base that a wall is on; none where the layout is not entered.
    pub(super) fn wall_side(self) -> Option<Key> {
        self.item.stats.text("side").map(Key::new).filter(|side| *side != "unknown")
    }

    /// The dots from end to end of a wall's side.
    pub(super) fn wall_span(self, base: Profile<'_>) -> f64 {
        let (length, width) = base.walls();
        let is_flank = self.wall_side().is_some_and(|side| side == "left" || side == "right");
        (if is_flank { length } else { width }.0 * DOTS_PER_INCH).round()
    }

    /// Whether a wall is thickened from end to end. Upper levels may be of any size, so theirs are taken on trust.
    pub(super) fn is_whole_wall(self, base: Profile<'_>) -> bool {
        let is_measurable = self.wall_level() == 1 && self.wall_side().is_some();
        !is_measurable || self.item.stats.number("dots").is_none_or(|dots| dots >= self.wall_span(base))
    }
}
