//! `--verbose`: the time that each stage of vision takes, from its `tracing` spans.

use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tracing::span::{Attributes, Id};
use tracing::{Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use crate::failure::Failure;
use crate::terminal;

/// How often the times so far are printed, since a live source may never end.
const PRINT_EVERY: Duration = Duration::from_secs(10);

/// Adds up the wall time of each stage.
#[derive(Clone)]
pub(crate) struct StageTimes(Arc<Mutex<Totals>>);

struct Totals {
    /// The outermost stages, in the order of their first calls.
    stages: Vec<Stage>,
    printed: Instant,
}

#[derive(Default)]
struct Stage {
    name: &'static str,
    calls: u32,
    total: Duration,
    longest: Duration,
    parts: Vec<Stage>,
}

impl StageTimes {
    /// Times every stage from now on, on any thread.
    pub(crate) fn start() -> Result<Self, Failure> {
        let times = Self(Arc::new(Mutex::new(Totals { stages: Vec::new(), printed: Instant::now() })));
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(times.clone()))
            .map_err(Failure::other)?;
        Ok(times)
    }

    /// Prints the times so far on standard error, if there are any.
    pub(crate) fn print(&self) {
        let mut totals = self.totals();
        totals.printed = Instant::now();
        if !totals.stages.is_empty() {
            let mut table =
                format!("{:<34}{:>7}{:>11}{:>10}{:>10}", "stage", "calls", "total ms", "mean ms", "most ms");
            totals.stages.iter().for_each(|stage| stage.write(&mut table, 0));
            terminal::note(&table);
        }
    }

    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stage {
    /// Counts a call of the stage at the end of `path`, which begins with one of `stages`.
    fn count(stages: &mut Vec<Self>, path: &[&'static str], spent: Duration) {
        let Some((&name, rest)) = path.split_first() else { return };
        let index = stages.iter().position(|stage| stage.name == name).unwrap_or(stages.len());
        if index == stages.len() {
            stages.push(Self { name, ..Self::default() });
        }
        let stage = &mut stages[index];
        if rest.is_empty() {
            stage.calls += 1;
            stage.total += spent;
            stage.longest = stage.longest.max(spent);
        }
        Self::count(&mut stage.parts, rest, spent);
    }

    fn write(&self, table: &mut String, depth: usize) {
        let name = format!("{}{}", "  ".repeat(depth), self.name);
        let [total, mean, most] =
            [self.total, self.total / self.calls.max(1), self.longest].map(|time| time.as_secs_f64() * 1e3);
        // Writing to a string cannot fail.
        let _ = write!(table, "\n{name:<34}{:>7}{total:>11.1}{mean:>10.2}{most:>10.1}", self.calls);
        self.parts.iter().for_each(|part| part.write(table, depth + 1));
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for StageTimes {
    /// The window's libraries have spans too.
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.is_span() && metadata.target().starts_with("brikscope")
    }

    fn on_new_span(&self, _: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(Instant::now());
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let Some(span) = context.span(&id) else { return };
        let Some(spent) = span.extensions().get().map(Instant::elapsed) else { return };
        let path: Vec<_> = span.scope().from_root().map(|stage| stage.name()).collect();
        let mut totals = self.totals();
        Stage::count(&mut totals.stages, &path, spent);
        let is_due = path.len() == 1 && totals.printed.elapsed() >= PRINT_EVERY;
        drop(totals);
        if is_due {
            self.print();
        }
    }
}
