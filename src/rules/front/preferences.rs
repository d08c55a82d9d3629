//! `prefer` rules, and the moves that they and `forbid` name.

use indexmap::IndexSet;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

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
    let mut below_dropped = FxHashMap::<&str, Vec<&Written>>::default();
    for rule in &written {
        for better in rule.better.iter().filter(|better| merged.dropped_moves.contains(better.text.as_str())) {
            below_dropped.entry(&better.text).or_default().push(rule);
        }
    }
    let prefers = written.iter().map(|rule| {
        let preferred = places(&mut rule.better.iter());
        let worse = if preferred.is_empty() { rule.worse.iter().collect() } else { past_dropped(rule, &below_dropped) };
        Prefer { span: rule.span.clone(), preferred, over: places(&mut worse.into_iter()) }
    });
    prefers.filter(|prefer| !prefer.preferred.is_empty() && !prefer.over.is_empty()).collect()
}

/// The worse moves, and all that a dropped one among them was preferred over: dropping `b` keeps `a` over `c`.
fn past_dropped<'a>(rule: &Written<'a>, below_dropped: &FxHashMap<&str, Vec<&Written<'a>>>) -> Vec<&'a tree::Name> {
    let mut found: Vec<_> = rule.worse.iter().collect();
    let mut seen: FxHashSet<_> = found.iter().map(|name| &name.text).collect();
    let mut next = 0;
    while let Some(name) = found.get(next) {
        next += 1;
        let below = below_dropped.get(name.text.as_str()).into_iter().flatten().flat_map(|rule| rule.worse);
        found.extend(below.filter(|worse| seen.insert(&worse.text)));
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
