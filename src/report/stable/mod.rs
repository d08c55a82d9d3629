//! The knots and the stable sets of a graph, for people and for programs.

mod json;
mod text;

use std::time::Duration;

pub(crate) use json::{findings_json, verdict_json};
pub(crate) use text::{findings_text, verdict_text};

use super::picture::{Marks, graphs_svg};
use super::words::{counted, grouped, listed};
use crate::error::{ErrorKind, Result};
use crate::game::Outcome;
use crate::game::{Game, graphs};
use crate::graph::stable::Breach;
use crate::graph::{EdgeId, Vertex};
use crate::ground::Position;
use crate::study::Tally;
use crate::study::stable::{Findings, Questions, Subject};

/// `solve` looks at the knots of a drawn part of at most this many positions, in a game of at most `SMALL_GAME`.
const SMALL_DRAWN_PART: u64 = 50_000;
const SMALL_GAME: u64 = 500_000;
/// The prompt counts without being asked, so it gives up soon.
const COUNTING_AT_PROMPT: Duration = Duration::from_secs(10);
/// How many different sizes of knot a sentence names.
const SIZES_NAMED: usize = 8;

/// The report of `:stable`.
pub(crate) fn at_prompt(game: &Game, at: &Position, graph: Option<&str>) -> Result<String> {
    let mut subject = Subject::new(game, at, graph, false)?;
    let findings =
        subject.study(Questions { count: true, time_limit: Some(COUNTING_AT_PROMPT), ..Questions::default() })?;
    Ok(findings_text(&subject, &findings))
}

/// For `solve`: a sentence on the knots of the drawn positions, and their sizes. `None` unless they are few.
pub(crate) fn knots_line(game: &Game, whole: &Tally) -> Result<Option<(String, serde_json::Value)>> {
    let drawn = whole.count(Outcome::Drawn);
    if game.is_puzzle() || !(1..=SMALL_DRAWN_PART).contains(&drawn) || whole.positions > SMALL_GAME {
        return Ok(None);
    }
    let sizes = match graphs::drawn_part(game) {
        Err(error) if error.kind() == ErrorKind::Limit => return Ok(None),
        graph => graph?.knots(),
    };
    let sentence = match drawn - sizes.iter().sum::<usize>() as u64 {
        _ if sizes.is_empty() => "The drawn part has no knots: every drawn line comes to an end.".to_owned(),
        0 => format!("The drawn part has {}; every drawn position lies on a cycle.", knots(&sizes)),
        loose => format!("The drawn part has {}, and {} on no cycle.", knots(&sizes), counted(loose, "position")),
    };
    Ok(Some((sentence, sizes.into())))
}

/// `1 knot of 540 and 16 knots of 10`, from sizes that are largest first.
fn knots(sizes: &[usize]) -> String {
    let groups = sizes.chunk_by(|a, b| a == b);
    let name = |group: &[usize]| format!("{} of {}", counted(group.len(), "knot"), grouped(group[0]));
    let mut phrases: Vec<_> = groups.clone().take(SIZES_NAMED).map(name).collect();
    match groups.skip(SIZES_NAMED).map(<[usize]>::len).sum::<usize>() {
        0 => {}
        others => phrases.push(counted(others, "smaller knot")),
    }
    listed(&phrases)
}

/// The graph, once for each set that was asked for, or else with one example, or else with an odd cycle.
pub(crate) fn findings_svg(subject: &Subject, findings: &Findings) -> Result<String> {
    let listed = findings.listed.iter().flatten().zip(1..).map(|(set, n)| (format!("stable set {n}"), set));
    let extremes =
        findings.extremes.iter().filter_map(|(extreme, set)| Some((format!("a {extreme} stable set"), set.as_ref()?)));
    let mut sets: Vec<_> = listed.chain(extremes).collect();
    if sets.is_empty() {
        sets.extend(findings.example.iter().map(|set| ("a stable set".to_owned(), set)));
    }
    let mut frames: Vec<_> = sets.into_iter().map(|(caption, set)| marking(set, caption)).collect();
    if frames.is_empty() {
        let cycle = findings.odd_cycle.as_deref().filter(|_| findings.example.is_none()).unwrap_or_default();
        let steps = cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(&from, &to)| (from, to));
        let edges = steps.filter_map(|step| edge_along(subject, step)).collect();
        frames.push(Marks { edges, edge_meaning: "odd cycle", caption: "no stable set".into(), ..Marks::default() });
    }
    svg(subject, frames)
}

/// The graph with a set that was given, and what breaks it.
pub(crate) fn verdict_svg(subject: &Subject, set: &[Vertex]) -> Result<String> {
    let marks = match subject.sets.breach(set) {
        None => marking(set, "a stable set".into()),
        Some(Breach::Stranded(v)) => {
            Marks { notes: vec![(v, "no arc into the set".into())], ..marking(set, "not stable".into()) }
        }
        Some(Breach::Arc(from, to)) => {
            let edges = edge_along(subject, (from, to)).into_iter().collect();
            Marks { edges, edge_meaning: "within the set", ..marking(set, "not stable".into()) }
        }
    };
    svg(subject, vec![marks])
}

fn marking(set: &[Vertex], caption: String) -> Marks {
    Marks { sites: set.to_vec(), site_meaning: "in the set", caption, ..Marks::default() }
}

fn edge_along(subject: &Subject, step: (Vertex, Vertex)) -> Option<EdgeId> {
    subject.graph.incident(step.0).into_iter().find(|&edge| subject.graph.edge(edge).arcs().any(|arc| arc == step))
}

fn svg(subject: &Subject, frames: Vec<Marks>) -> Result<String> {
    let frames: Vec<_> = frames.into_iter().map(|marks| (&*subject.graph, marks)).collect();
    graphs_svg(&text::heading(subject), &frames)
}
