//! Collecting the reasons why an order or an army breaks the rules.

use crate::model::{Objection, Phrase};

/// The objections found so far, each once.
#[derive(Default)]
pub(crate) struct Objections(Vec<Objection>);

impl Objections {
    pub(crate) fn add(&mut self, rule: &str, reason: impl Into<Phrase>) {
        self.extend([Objection::new(rule, reason)]);
    }

    /// Objects if a rule `is_broken`. Only then is the reason put into words, since every target is asked about.
    pub(crate) fn when<T: Into<Phrase>>(&mut self, is_broken: bool, rule: &str, reason: impl FnOnce() -> T) {
        if is_broken {
            self.add(rule, reason());
        }
    }

    /// Objects if what the players typed could not be read.
    pub(crate) fn add_error<T>(&mut self, rule: &str, read: Result<T, String>) {
        if let Err(why) = read {
            self.add(rule, Phrase::literal(&why));
        }
    }

    /// Adds objections whose reasons read on from `subject`, such as the name of an army's entry.
    pub(crate) fn add_about(&mut self, subject: &str, others: Self) {
        for Objection { rule, reason } in others.0 {
            self.add(&rule, Phrase::literal(&format!("{subject} {}", reason.0)));
        }
    }

    /// Withdraws those of one rule, which another replaces.
    pub(crate) fn withdraw(&mut self, rule: &str) {
        self.0.retain(|objection| objection.rule != rule);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn into_vec(self) -> Vec<Objection> {
        self.0
    }
}

impl Extend<Objection> for Objections {
    fn extend<T: IntoIterator<Item = Objection>>(&mut self, objections: T) {
        for objection in objections {
            if !self.0.contains(&objection) {
                self.0.push(objection);
            }
        }
    }
}
