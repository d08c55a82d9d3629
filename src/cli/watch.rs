//! The progress line, which is drawn beside long work.

use std::io::IsTerminal;
use std::time::Duration;

use crate::budget::{self, Budget, Phase};
use crate::report::{output, words};

const TICK: Duration = Duration::from_millis(125);
/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);

/// Keeps a line on a terminal that says how far the work has come.
pub(super) fn show_progress(budget: &Budget) {
    if !std::io::stderr().is_terminal() {
        return;
    }
    let budget = budget.clone();
    // The work goes on unwatched if there is no thread to spare.
    let _ = std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(TICK);
            output::set_status(|| {
                let phases = budget.progress();
                let outermost = phases.first().filter(|phase| phase.since.elapsed() >= PATIENCE)?;
                let innermost = phases.last().filter(|_| phases.len() > 1);
                let mut parts = vec![describe(outermost)];
                parts.extend(innermost.map(|phase| describe(phase)));
                parts.extend(phases.iter().filter_map(|phase| phase.remark()));
                parts.push(budget::in_units(budget::resident_memory()));
                Some(parts.join(" | "))
            });
        }
    });
}

fn describe(phase: &Phase) -> String {
    let name = phase.name;
    let done = phase.done();
    if done == 0 {
        return name.to_owned();
    }
    let total = phase.total.map(|total| format!(" of {}", words::grouped(total))).unwrap_or_default();
    let rate = match done as f64 / phase.since.elapsed().as_secs_f64().max(0.001) {
        rate @ 1e6.. => format!("{:.1}M", rate / 1e6),
        rate @ 1e3.. => format!("{:.1}k", rate / 1e3),
        rate => format!("{rate:.1}"),
    };
    format!("{name}: {}{total} ({rate}/s)", words::grouped(done))
}
