//! Going on with an orders file that the battle has had some of already.

use std::collections::BTreeSet;

use battle::WouldDouble;
use rules::Script;

use super::{RunEvent, ScriptRunner};
use crate::Error;

impl ScriptRunner<'_> {
    /// Has `script` pass over the lines that the battle has had. Returns the numbers of the others.
    pub(super) fn begin_orders(&mut self, script: &mut Script) -> Result<Vec<usize>, Error> {
        let (numbers, lines): (Vec<usize>, Vec<String>) = script.lines().into_iter().unzip();
        let already = self.battle.begin_orders(&lines).map_err(|WouldDouble(index)| {
            script.problem_at(
                numbers[index],
                "this line has brought its pieces into the battle already, and other lines that were run with it have \
                 changed since; run the file in a new folder, or keep only the lines that have not been run",
            )
        })?;
        let skipped: BTreeSet<usize> = already.lines.iter().map(|&index| numbers[index]).collect();
        let left: Vec<usize> = numbers.into_iter().filter(|number| !skipped.contains(number)).collect();
        if !skipped.is_empty() {
            let count = if skipped.len() == 1 { "1 line".to_owned() } else { format!("{} lines", skipped.len()) };
            let next = match left.first() {
                Some(number) => format!("going on from line {number}"),
                None => "none is left to run; give a new folder to play it afresh".to_owned(),
            };
            let warning = format!("the battle has had {count} of these orders already; {next}");
            (self.listener)(self.battle, RunEvent::Warning(&warning))?;
        }
        self.watched = already.watched;
        script.skip(skipped);
        Ok(left)
    }
}
