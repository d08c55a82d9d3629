//! `prefer` rules, and the moves that they and `forbid` name.

use indexmap::IndexSet;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::merge::Merged;
use super::scope::Scope;
use crate::error::{Error, Result};
use crate::rules::Name;
use crate::rules::program::Prefer;
use crate::source::Span;
use crate::syntax::tree::{self, DeclarationKind};

struct Written<'a> {
    span: &'a Span,
    better: &'a [tree::Name],
    worse: &'a [tree::Name],
}

/// The place of a move among the program's; none if a variant dropped it.
pub(super) fn move_named(name: &tree::Name, merged: &Merged, scope: &Scope) -> Result<Option<usize>> {
    let place = scope.moves.get_index_of(&Name::new(&name.text));
    if place.is_some() || merged.dropped_moves.contains(name.text.as_str()) {
        return Ok(place);
    }
    let moves: Vec<_> = scope.moves.keys().map(|name| name.as_str()).collect();
    let error = Error::input(format!("there is no move called `{}`", name.text)).at(&name.span);
    Err(error.suggest(&name.text, &moves).advise(super::inventory("moves", &moves)))
}

pub(super) fn resolve(merged: &Merged, scope: &Scope, errors: &mut Vec<Error>) -> Vec<Prefer> {
    let mut entries: Vec<_> = merged.entries.iter().collect();
    entries.sort_by_key(|entry| entry.section);
    let written = entries.iter().filter_map(|entry| match &entry.declaration.kind {
        DeclarationKind::Prefer { better, worse } => Some(Written { span: &entry.declaration.span, better, worse }),
        _ => None,
    });
    let written: Vec<_> = written.collect();
    if has_cycle(&written) {
        let lengths: Vec<_> = (1..=written.len()).collect();
        let closing = &written[lengths.partition_point(|&length| !has_cycle(&written[..length]))];
        let error =
            Error::input("this `prefer` closes a cycle").label(closing.span, "a move ends up preferred over itself");
        errors.push(error.advise("`prefer` is transitive; a variant can `drop` or replace one that ends in `as name`"));
        return Vec::new();
    }
    let mut places = |names: &mut dyn Iterator<Item = &tree::Name>| -> Vec<usize> {
        names.filter_map(|name| move_named(name, merged, scope).map_err(|error| errors.push(error)).ok()?).collect()
    };
    let prefers = written.iter().map(|rule| Prefer {
        span: rule.span.clone(),
        preferred: places(&mut rule.better.iter()),
        over: places(&mut past_dropped(rule.worse, &written, merged).into_iter()),
    });
    prefers.filter(|prefer| !prefer.preferred.is_empty() && !prefer.over.is_empty()).collect()
}

/// These moves, and all that a dropped one among them was preferred over: dropping `b` keeps `a` over `c`.
fn past_dropped<'a>(moves: &'a [tree::Name], rules: &[Written<'a>], merged: &Merged) -> Vec<&'a tree::Name> {
    let mut found: Vec<_> = moves.iter().collect();
    let mut next = 0;
    while let Some(name) = found.get(next).map(|name| name.text.as_str()) {
        next += 1;
        if merged.dropped_moves.contains(name) {
            let below = rules.iter().filter(|rule| rule.better.iter().any(|better| better.text == name));
            for worse in below.flat_map(|rule| rule.worse) {
                if found.iter().all(|known| known.text != worse.text) {
                    found.push(worse);
                }
            }
        }
    }
    found
}

/// Each rule is a vertex too, between its better moves and its worse.
fn has_cycle(rules: &[Written]) -> bool {
    let mut moves = IndexSet::new();
    let mut arcs = Vec::new();
    for (number, rule) in rules.iter().enumerate() {
        let mut vertex = |name: &tree::Name| (rules.len() + moves.insert_full(Name::new(&name.text)).0) as u32;
        arcs.extend(rule.better.iter().map(|name| (vertex(name), number as u32)));
        arcs.extend(rule.worse.iter().map(|name| (number as u32, vertex(name))));
    }
    toposort(&DiGraph::<(), ()>::from_edges(arcs), None).is_err()
}
