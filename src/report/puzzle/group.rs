//! A puzzle's group, in words.

use super::listed_moves;
use crate::game::Game;
use crate::game::Giant;
use crate::report::words::{counted, grouped, listed};
use crate::study::puzzle::{GroupFacts, Sequence};

/// How many generators are shown.
const MOST_SHOWN: usize = 20;

/// Such as `S8` or `A15`.
pub(super) fn name(facts: &GroupFacts) -> Option<String> {
    facts.giant.map(|giant| format!("{}{}", if giant == Giant::Symmetric { 'S' } else { 'A' }, facts.orbits[0].len()))
}

pub(super) fn paragraphs(game: &Game, facts: &GroupFacts, is_listed: bool) -> Vec<String> {
    let mut paragraphs = vec![structure(facts, is_listed)];
    if facts.generators.is_empty() {
        return paragraphs;
    }
    let reference =
        if facts.reference_is_goal { "the goal".into() } else { format!("`{}`", game.notation(&facts.reference)) };
    let labels = if facts.labels_are_counters {
        format!(", each place named by its counter in {reference}")
    } else {
        String::new()
    };
    let mut generators = format!("Generators{labels}:\n");
    generators.extend(facts.generators.iter().take(MOST_SHOWN).map(sequence));
    if facts.generator_count > MOST_SHOWN {
        generators.extend(["  and ", &grouped(facts.generator_count - MOST_SHOWN), " more\n"]);
    }
    paragraphs.push(generators);
    paragraphs.extend(facts.three_cycle.iter().map(|cycle| {
        let length =
            cycle.moves.as_ref().map(|moves| format!(", in {}", counted(moves.len(), "move"))).unwrap_or_default();
        format!("A 3-cycle{length}:\n{}", sequence(cycle))
    }));
    if let Some((cycles, is_odd)) = facts.permutation.as_ref().filter(|(cycles, _)| cycles != "()") {
        let when = if facts.blank.is_some() { "With the blank at home, this" } else { "This" };
        paragraphs.push(format!(
            "{when} position is an {} permutation of {reference}:\n  {cycles}",
            if *is_odd { "odd" } else { "even" }
        ));
    }
    paragraphs
}

fn structure(facts: &GroupFacts, is_listed: bool) -> String {
    let opening = match &facts.blank {
        Some(home) => format!("The moves permute counters. With the blank at home in {home}, they make"),
        None => "The moves permute counters. They make".into(),
    };
    let kind = match (facts.giant, name(facts)) {
        (Some(Giant::Symmetric), Some(name)) => format!("the symmetric group {name}, of every permutation"),
        (_, Some(name)) => format!("the alternating group {name}, of the even permutations"),
        _ => "a group".into(),
    };
    let sizes: Vec<String> = facts.orbits.iter().map(|orbit| grouped(orbit.len())).collect();
    let reach = match (&sizes[..], facts.transitivity) {
        ([], _) => String::new(),
        ([size], 1) => format!(" It is transitive on {size} places, but not 2-transitive."),
        ([size], degree) => format!(" It is {degree}-transitive on {size} places."),
        _ => format!(" It is not transitive: its orbits have {} places.", listed(&sizes)),
    };
    let positions = facts.positions.as_ref().filter(|_| !is_listed);
    let positions =
        positions.map(|count| format!("\n{} can be reached; they were not listed.", counted(count, "position")));
    format!("{opening} {kind}.\nIts order is {}.{reach}{}", grouped(&facts.order), positions.unwrap_or_default())
}

fn sequence(Sequence { cycles, moves }: &Sequence) -> String {
    match moves.as_deref() {
        None => format!("  {cycles}\n"),
        Some([only]) => format!("  {only} = {cycles}\n"),
        Some(moves) => format!("  {cycles}, by\n{}", listed_moves(moves, 4)),
    }
}
