//! An automaton that refuses sequences of steps which an earlier sequence can replace.
//!
//! Sequences are ordered by length and then by their steps. Whether a step is legal depends only on where the blank is,
//! so the first shortest solution has no stretch that does the same as an earlier one from the same slot. That rules
//! out undoing a step, one order of two that commute, and longer coincidences alike. The method is Taylor and Korf's.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::mechanism::{Map, Mechanism, StepId, compose, identity};

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// The state after the step.
    pub next: u32,
    pub step: StepId,
    pub from: u8,
    pub to: u8,
}

/// A search begins in the state whose number is the blank's slot, or 0.
pub(super) struct Automaton {
    edges: Vec<Edge>,
    starts: Vec<u32>,
}

/// A sequence that no earlier one replaces.
struct Word {
    parent: usize,
    /// The same without its first step. An empty word is its own parent and suffix.
    suffix: usize,
    /// Where the blank ends.
    node: u8,
    /// Its stretch of the list of continuations, once they have been tried.
    continuations: Range<usize>,
    /// Whether a refused sequence begins with it, so that it has to be remembered.
    is_state: bool,
}

impl Automaton {
    /// Tries about `most` sequences, the shortest first.
    pub fn new(mechanism: &Mechanism, most: usize) -> Self {
        let nodes = if mechanism.blank.is_some() { mechanism.len() } else { 1 };
        let mut leaving = vec![Vec::new(); nodes];
        for (id, step) in (0..=StepId::MAX).zip(&mechanism.steps) {
            leaving[usize::from(step.from)].push((id, step));
        }
        let empty = |node| Word { parent: node, suffix: node, node: node as u8, continuations: 0..0, is_state: true };
        let mut words: Vec<Word> = (0..nodes).map(empty).collect();
        // For each word, where the blank begins and what the word does.
        let mut effects: IndexSet<(u8, Map), FxBuildHasher> = (0..nodes).map(|node| (node as u8, identity())).collect();
        // For each word that has been tried and each step that may follow it, the longer word, unless it is refused.
        let mut continuations: Vec<Option<usize>> = Vec::new();
        let most = most + mechanism.steps.len();
        let mut word = 0;
        while word < words.len() && continuations.len() < most || word < nodes {
            let (start, effect) = effects[word];
            let first = continuations.len();
            for (choice, &(_, step)) in leaving[usize::from(words[word].node)].iter().enumerate() {
                let shorter = words[words[word].suffix].continuations.start + choice;
                let suffix = if word < nodes { Some(step.to.into()) } else { continuations[shorter] };
                let longer = suffix.filter(|_| effects.insert((start, compose(&effect, &step.image))));
                continuations.push(longer.map(|_| words.len()));
                if let Some(suffix) = longer {
                    words.push(Word { parent: word, suffix, node: step.to, continuations: 0..0, is_state: false });
                } else if suffix.is_some() {
                    let mut prefix = word;
                    while !std::mem::replace(&mut words[prefix].is_state, true) {
                        prefix = words[prefix].parent;
                    }
                }
            }
            words[word].continuations = first..continuations.len();
            word += 1;
        }

        let states: Vec<usize> = (0..words.len()).filter(|&word| words[word].is_state).collect();
        let mut automaton = Self { edges: Vec::new(), starts: vec![0] };
        for word in states.iter().map(|&word| &words[word]) {
            let steps = &leaving[usize::from(word.node)];
            for (&(id, step), &longer) in steps.iter().zip(&continuations[word.continuations.clone()]) {
                let mut suffixes = std::iter::successors(longer, |&word| Some(words[word].suffix));
                if let Some(next) = suffixes.find(|&word| words[word].is_state) {
                    let next = states.partition_point(|&state| state < next) as u32;
                    automaton.edges.push(Edge { next, step: id, from: step.from, to: step.to });
                }
            }
            automaton.starts.push(automaton.edges.len() as u32);
        }
        automaton
    }

    #[inline(always)]
    pub fn edges(&self, state: u32) -> &[Edge] {
        &self.edges[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }
}
