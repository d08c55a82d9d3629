//! Stable sets in words.

use super::knots;
use crate::graph::Vertex;
use crate::graph::stable::{Breach, Count, Method};
use crate::report::style::{BAD, GOOD, STRONG, paint};
use crate::report::words::{counted, counted_as, grouped};
use crate::study::stable::{Findings, Subject};

/// A set that nobody asked to see, or an odd cycle, is written out only up to this size.
const SHOWN_UNASKED: usize = 25;

pub(super) fn heading(subject: &Subject) -> String {
    let graph = subject.of.as_deref().unwrap_or("the drawn part");
    let all = if subject.game.takes_all() && subject.graph.is_of_positions() { " of all positions" } else { "" };
    format!("{}: {graph}{all}{}", subject.game.title(), if subject.colour_blind { ", colour-blind" } else { "" })
}

struct Writer<'a> {
    subject: &'a Subject,
    lines: Vec<String>,
}

pub(crate) fn findings_text(subject: &Subject, findings: &Findings) -> String {
    let mut writer = Writer::new(subject);
    if subject.graph.order() == 0 {
        let why = if subject.of.is_none() { "No position is drawn" } else { "The graph is empty" };
        writer.say(format!("{why}, so the empty set is the only stable set."));
    } else {
        writer.structure(findings);
        writer.say("");
        writer.existence(findings);
    }
    writer.answers(findings);
    writer.finish()
}

/// Whether a set that was given is stable, and if not, why.
pub(crate) fn verdict_text(subject: &Subject, set: &[Vertex]) -> String {
    let mut writer = Writer::new(subject);
    let name = |v| subject.graph.name(v);
    let size = writer.size(set);
    let broken = |why: String| format!("The set of {size} is {}: {why}.", paint(BAD, "not stable"));
    writer.say(match subject.sets.breach(set) {
        None => {
            let why = "no arc lies within it, and everything outside it has an arc into it";
            format!("The set of {size} is {}: {why}.", paint(GOOD, "stable"))
        }
        Some(Breach::Arc(from, to)) => broken(format!("the arc {} -> {} lies within it", name(from), name(to))),
        Some(Breach::Stranded(v)) => broken(format!("{} is outside it and has no arc into it", name(v))),
    });
    writer.finish()
}

impl<'a> Writer<'a> {
    fn new(subject: &'a Subject) -> Self {
        let mut writer = Self { subject, lines: vec![paint(STRONG, heading(subject))] };
        let graph = &subject.graph;
        let arcs = graph.edges().filter(|edge| edge.directed).count();
        let links = match graph.size() - arcs {
            0 => counted(arcs, if graph.is_of_positions() && graph.play().is_some() { "move" } else { "arc" }),
            edges if arcs == 0 => format!("{}, each of which counts as two arcs", counted(edges, "edge")),
            edges => format!("{} and {}, which count as two arcs each", counted(arcs, "arc"), counted(edges, "edge")),
        };
        writer.say(format!("{}, {links}", writer.vertices(graph.order())));
        writer.say("");
        writer
    }

    fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn finish(self) -> String {
        self.lines.join("\n") + "\n"
    }

    fn vertices(&self, count: usize) -> String {
        if self.subject.graph.is_of_positions() {
            counted(count, "position")
        } else {
            counted_as(count, "vertex", "vertices")
        }
    }

    /// With the movers, where there are any.
    fn size(&self, set: &[Vertex]) -> String {
        let size = self.vertices(set.len());
        match self.subject.movers(set) {
            Some([(first, m), (second, n)]) if !set.is_empty() => {
                format!("{size} ({} with {first} to move, {} with {second})", grouped(m), grouped(n))
            }
            _ => size,
        }
    }

    /// One vertex on each line, as `--verify` reads them.
    fn members(&mut self, set: &[Vertex]) {
        self.lines.extend(set.iter().map(|&v| format!("  {}", self.subject.graph.name(v))));
    }

    fn example(&mut self, sentence: &str, set: &[Vertex]) {
        let shown = (1..=SHOWN_UNASKED).contains(&set.len());
        self.say(format!("{sentence} {}{}", self.size(set), if shown { ':' } else { '.' }));
        if shown {
            self.members(set);
        }
    }

    fn structure(&mut self, findings: &Findings) {
        let sizes: Vec<_> = findings.knots.iter().map(Vec::len).collect();
        let loose = self.subject.graph.order() - sizes.iter().sum::<usize>();
        self.say(match sizes.as_slice() {
            [] => format!("There are no knots: {} on no cycle.", self.vertices(loose)),
            _ if loose == 0 => format!("It has {}, and all of it lies on cycles.", knots(&sizes)),
            _ => format!("It has {}, and {} on no cycle.", knots(&sizes), self.vertices(loose)),
        });
        let Some(cycle) = &findings.odd_cycle else { return self.say("There is no odd cycle.") };
        let mut names: Vec<_> = cycle.iter().take(SHOWN_UNASKED).map(|&v| self.subject.graph.name(v)).collect();
        names.extend((cycle.len() > SHOWN_UNASKED).then(|| "...".into()));
        names.push(self.subject.graph.name(cycle[0]));
        self.say(format!("There is an odd cycle, of length {}:", grouped(cycle.len())));
        self.say(format!("  {}", names.join(if self.subject.graph.is_of_positions() { "\n  -> " } else { " -> " })));
    }

    fn existence(&mut self, findings: &Findings) {
        let Some(example) = &findings.example else {
            let why = match findings.method {
                Method::Propagation => "the forced labels contradict each other",
                Method::Construction | Method::Sat => "the SAT solver has ruled out every set",
            };
            return self.say(format!("There is {}: {why}.", paint(BAD, "no stable set")));
        };
        let by_turn = !findings.by_turn.is_empty();
        if let Some(play) = self.subject.graph.play().filter(|_| by_turn) {
            self.say(format!("The turn gives {}:", paint(GOOD, counted(findings.by_turn.len(), "stable set"))));
            for (player, set) in &findings.by_turn {
                self.say(format!("  the {} with {} to move", self.vertices(set.len()), play.players()[*player]));
            }
        } else {
            if self.subject.graph.play().is_some() {
                self.say(
                    "The turn gives no stable set, as some move keeps the turn or some position has no move here.",
                );
            }
            let why = match (findings.method, &findings.odd_cycle) {
                (Method::Propagation, _) => "every label is forced",
                (Method::Construction, None) => "by Richardson's theorem",
                (Method::Construction, Some(_)) => "built knot by knot",
                (Method::Sat, _) => "found by the SAT solver",
            };
            self.example(&format!("There is {} ({why}), of", paint(GOOD, "a stable set")), example);
        }
        match &findings.another {
            Ok(None) => self.say("There are no others."),
            Ok(Some(set)) if findings.by_turn.len() == 2 => {
                self.example("There are others, which mix the movers. One has", set);
            }
            Ok(Some(set)) => self.example("There are others. One has", set),
            Err(cause) => self.say(format!("Whether there are others is not known: {cause}.")),
        }
    }

    fn answers(&mut self, findings: &Findings) {
        if let Some(count) = &findings.count {
            self.say("");
            self.say(match count {
                Count::Exactly(count) => format!("Stable sets: {}", paint(STRONG, grouped(count))),
                Count::AtLeast(..) => format!("Stable sets: {count}"),
            });
        }
        for (extreme, set) in &findings.extremes {
            self.say("");
            match set {
                Some(set) => self.say(format!("A {extreme} stable set has {}:", self.size(set))),
                None => self.say(format!("There is no {extreme} stable set.")),
            }
            self.members(set.as_deref().unwrap_or_default());
        }
        for (set, number) in findings.listed.iter().flatten().zip(1..) {
            self.say("");
            self.say(format!("Set {number} has {}:", self.size(set)));
            self.members(set);
        }
    }
}
