//! A puzzle's moves on keys, forwards and backwards, up to symmetry.

use std::sync::{Arc, OnceLock};

use crate::backend::{Expansion, Gauge, Kernels, Layout, Machine, Registers, Stop};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::ground::{Compilable, Ground, Position, Term};
use crate::space::Symmetry;

pub(super) struct Walker {
    pub ground: Arc<Ground>,
    pub forwards: Machine,
    /// The same with the end rules folded into the guards, as an inverse ignores end rules.
    guarded: OnceLock<Option<Machine>>,
    symmetry: Symmetry,
    goal: Gauge,
    pub budget: Budget,
}

impl Walker {
    pub fn new(ground: &Arc<Ground>, kernels: Kernels, symmetry: bool, budget: &Budget) -> Result<Self> {
        let forwards = Machine::compiled(Compilable::Flat(Arc::clone(ground)), kernels)?;
        let symmetry = if symmetry { Symmetry::of_rules(&forwards, budget)? } else { Symmetry::default() };
        let goal = Gauge::new(&ground.terms, &[ground.sides[0].goal], &forwards.layout, forwards.kernels)?;
        let guarded = OnceLock::new();
        Ok(Self { ground: Arc::clone(ground), forwards, guarded, symmetry, goal, budget: budget.clone() })
    }

    pub fn layout(&self) -> &Layout {
        &self.forwards.layout
    }

    /// A machine that gives every position from which a legal move leads to a key.
    pub fn backwards(&self) -> Option<&Machine> {
        if self.ground.sides[0].ends.is_empty() {
            return self.forwards.inverse();
        }
        let compile = || {
            let mut ground = Ground::clone(&self.ground);
            let Ground { terms, sides, .. } = &mut ground;
            let ends: Vec<Term> = sides[0].ends.drain(..).map(|end| end.when).collect();
            let ended = terms.any(ends);
            let playing = terms.not(ended);
            for ground_move in &mut sides[0].moves {
                ground_move.guard = terms.and(ground_move.guard, playing);
            }
            Machine::compiled(Compilable::Flat(Arc::new(ground)), self.forwards.kernels).ok()
        };
        self.guarded.get_or_init(compile).as_ref()?.inverse()
    }

    pub fn description(&self) -> String {
        let undone = if self.backwards().is_some() { "can" } else { "cannot" };
        format!(
            "The moves {undone} be undone, and the search uses a symmetry group of order {}.",
            self.symmetry.order()
        )
    }

    pub fn canonicalise(&self, keys: &mut [u64], registers: &mut Registers) {
        self.symmetry.canonicalise(keys, registers);
    }

    /// The keys that stand for these positions and their images.
    pub fn keys(&self, positions: &[Position]) -> Vec<u64> {
        let mut keys = self.layout().keys(positions);
        self.canonicalise(&mut keys, &mut Registers::default());
        keys
    }

    /// The place of the first goal in a batch.
    pub fn first_goal(&self, keys: &[u64], registers: &mut Registers) -> Option<usize> {
        let mut first = None;
        self.goal.read(keys, registers).holds(0).for_each(|lane| first = first.or(Some(lane)));
        first
    }

    /// The line from `root` whose positions have these canonical keys, the root's first. Fails at a fault on the way.
    pub fn follow(&self, root: &Position, keys: &[u64]) -> Result<Vec<Position>, Stop> {
        let layout = self.layout();
        let words = layout.words;
        let mut expansion = Expansion::default();
        let mut line = vec![root.clone()];
        self.forwards.expand_sound(&layout.key(root), &mut expansion)?;
        for wanted in keys.chunks_exact(words).skip(1) {
            self.budget.check()?;
            let mut images = expansion.children.clone();
            self.canonicalise(&mut images, &mut expansion.registers);
            let place = images.chunks_exact(words).position(|image| image == wanted);
            let place = place.ok_or_else(|| Error::limit("the search could not retrace its line"))?;
            let child = expansion.children[place * words..][..words].to_vec();
            self.forwards.expand_sound(&child, &mut expansion)?;
            line.push(layout.position(&child));
        }
        Ok(line)
    }
}
