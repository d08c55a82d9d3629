//! What has been proved of a permutation puzzle, for the searches that build on it.

use fixedbitset::FixedBitSet;

use super::PermutationPuzzle;
use super::counters::Counter;
use super::permutation::Permutation;

impl PermutationPuzzle {
    /// Whether some move may write each slot.
    pub fn written(&self) -> &[bool] {
        &self.moves.written
    }

    /// The counter whose place decides which moves are legal. It occurs once among the written slots.
    pub fn blank_counter(&self) -> Option<Counter> {
        self.moves.blank
    }

    /// Each move: the slot in which it needs the blank, if there is one, and what it does there.
    pub fn transitions(&self) -> impl Iterator<Item = (Option<usize>, &Permutation)> {
        self.moves.steps.iter().map(|step| (self.moves.blank.map(|_| step.from), &step.permutation))
    }

    /// The ways to meet the goal, each as the counters that each slot may hold. `None` if the goal asks more than that.
    pub fn goal_patterns(&self) -> Option<Vec<&[FixedBitSet]>> {
        self.goal.patterns.iter().map(|pattern| pattern.conditions.is_empty().then_some(&pattern.allowed[..])).collect()
    }
}
