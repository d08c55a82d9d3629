//! Every answer by its definition, on positions that the evaluator lists one at a time.

use std::collections::{BTreeMap, VecDeque};

use num_bigint::BigUint;

use crate::cgt::Dyadic;
use crate::ground::{Play, Position, Referee, Turn};
use crate::solve::{SolutionCount, Verdict};

pub struct Plain {
    puzzle: bool,
    /// In order.
    pub positions: Vec<Position>,
    pub turns: Vec<Turn>,
    pub depths: Vec<u32>,
    /// For each position, the place of each option, and whether the same player moves next.
    pub options: Vec<Vec<(usize, bool)>>,
}

pub enum Listing {
    Sound(Plain),
    Faulty,
    TooLarge,
}

impl Plain {
    pub fn list(referee: &dyn Referee, starts: &[Position], most: usize) -> Listing {
        let mut found = BTreeMap::new();
        let puzzle = referee.play() == Play::Solo;
        let mut queue: VecDeque<_> = starts.iter().map(|start| (start.clone(), 0)).collect();
        while let Some((position, depth)) = queue.pop_front() {
            if found.contains_key(&position) {
                continue;
            }
            let (Ok(true), Ok(mut turn)) = (referee.meets_invariants(&position), referee.turn(&position)) else {
                return Listing::Faulty;
            };
            turn.options.iter_mut().for_each(|option| option.again |= puzzle);
            queue.extend(turn.options.iter().map(|option| (option.position.clone(), depth + 1)));
            found.insert(position, (turn, depth));
            if found.len() > most {
                return Listing::TooLarge;
            }
        }
        let (positions, (turns, depths)): (Vec<Position>, (Vec<Turn>, _)) = found.into_iter().unzip();
        let place = |position| positions.binary_search(position).unwrap();
        let options =
            turns.iter().map(|turn| turn.options.iter().map(|o| (place(&o.position), o.again)).collect()).collect();
        Listing::Sound(Self { puzzle, positions, turns, depths, options })
    }

    /// Round `d` finds those won in `d` moves, by an option lost in fewer, and those lost, as every option is won in fewer.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let at_once = |turn: &Turn| match &turn.end {
            _ if self.puzzle => {
                if turn.goal {
                    Verdict::Won(0)
                } else {
                    Verdict::Drawn
                }
            }
            Some(score) if *score > Dyadic::ZERO => Verdict::Won(0),
            Some(score) if score.is_zero() => Verdict::Drawn,
            _ if turn.options.is_empty() => Verdict::Lost(0),
            _ => Verdict::Drawn,
        };
        let mut round = 0;
        settle(self.turns.iter().map(at_once).collect(), |known| {
            round += 1;
            let good = |&(child, again): &(usize, bool)| match known[child] {
                Verdict::Drawn => None,
                verdict => Some(matches!(verdict, Verdict::Won(_)) == again),
            };
            let next = known.iter().zip(&self.options).map(|(&verdict, options)| match verdict {
                Verdict::Drawn if options.iter().any(|option| good(option) == Some(true)) => Verdict::Won(round),
                Verdict::Drawn if !options.is_empty() && options.iter().all(|o| good(o) == Some(false)) => {
                    Verdict::Lost(round)
                }
                verdict => verdict,
            });
            next.collect()
        })
    }

    /// Looking ever further ahead, with 0 for play that has not ended by then.
    pub fn margins(&self) -> Vec<Dyadic> {
        settle(vec![Dyadic::ZERO; self.turns.len()], |known| {
            let worth = |&(child, again): &(usize, bool)| if again { known[child].clone() } else { -&known[child] };
            let best = |(turn, options): (&Turn, &Vec<_>)| turn.end.clone().or_else(|| options.iter().map(worth).max());
            self.turns.iter().zip(&self.options).map(|each| best(each).unwrap_or(-&Dyadic::ONE)).collect()
        })
    }

    /// A count is finite once those of all the options are.
    pub fn solutions(&self, verdicts: &[Verdict]) -> Vec<SolutionCount> {
        let counts = settle(vec![None; verdicts.len()], |known: &[Option<BigUint>]| {
            let count = |(verdict, options): (&Verdict, &Vec<(usize, bool)>)| match verdict {
                Verdict::Won(0) => Some(1u8.into()),
                Verdict::Drawn => Some(0u8.into()),
                _ => options.iter().map(|&(child, _)| known[child].as_ref()).sum(),
            };
            verdicts.iter().zip(&self.options).map(count).collect()
        });
        counts.into_iter().map(|count| count.map_or(SolutionCount::Infinite, SolutionCount::Finite)).collect()
    }

    pub fn perft(&self, depth: u64) -> Vec<BigUint> {
        (0..depth).fold(vec![1u8.into(); self.turns.len()], |lines: Vec<BigUint>, _| {
            self.options.iter().map(|options| options.iter().map(|&(child, _)| &lines[child]).sum()).collect()
        })
    }
}

fn settle<T: PartialEq>(mut known: Vec<T>, mut improve: impl FnMut(&[T]) -> Vec<T>) -> Vec<T> {
    loop {
        let next = improve(&known);
        if next == known {
            return known;
        }
        known = next;
    }
}
