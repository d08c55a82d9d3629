//! From the ground rules, and what is derived from them, to the routines of the general arena.

use std::sync::Arc;

use super::forks::{Fork, Lanes, conditions};
use super::{BRANCHES, END, Effect, MoverRoutines, Routines, WINS};
use crate::backend::word::{Linker, Output, Planes, Routine, Vector, Word, WordLowering};
use crate::error::Result;
use crate::ground::{End, Ground, GroundMove, Node, Play, Simplifier, SlotId, Term};
use crate::search::Options;
use crate::search::contest::arena::{LARGEST_SCORE, Score};

use crate::search::contest::insight::{self, Material, Outlook, Threats};
use crate::search::contest::stages::Stages;

/// Rules that take more operations than this are not searched.
const MOST_OPERATIONS: usize = 8_000_000;
/// What is derived only to save nodes is left out if it would take more operations than this at each.
const DEAREST_INSIGHT: usize = 1500;
/// Before guards of more operations than this, their tests of single slots are tried alone.
const DEAR_GUARDS: usize = 120;
/// In live lines, what a player who has just moved makes of a piece, of a prospect, and of one of the other's.
const PIECE: i64 = 8;
const PROSPECT: i64 = 2;
const DANGER: i64 = 5;

pub(super) struct Compiler<'a> {
    ground: &'a Arc<Ground>,
    pub options: &'a Options,
    /// Those of both players, by number.
    pub moves: Vec<&'a GroundMove>,
    pub words: WordLowering,
    pub linker: Linker,
    pub forks: Vec<Fork>,
    /// For each move, how many lines it can add to.
    lines: Vec<usize>,
    /// For each move, whether it may take a piece.
    captures: Vec<bool>,
    /// What has been derived, as phrases.
    insights: Vec<&'static str>,
}

/// `None` if the rules are too large.
pub(super) fn compile(ground: &Arc<Ground>, planes: Planes, options: &Options) -> Result<Option<Routines>> {
    let point = ground.score_unit;
    let mut words = WordLowering::new(ground.terms.clone(), Simplifier::default(), planes);
    let mut stages = Vec::new();
    let mut moves = Vec::new();
    for side in &ground.sides {
        stages.push(Stages::new(
            side,
            moves.len() as u32,
            point,
            &mut words.terms,
            &mut words.simplifier,
            &options.budget,
        )?);
        moves.extend(&side.moves);
    }
    let (lines, captures) = (vec![0; moves.len()], vec![false; moves.len()]);
    let compiler = Compiler {
        ground,
        options,
        moves,
        words,
        linker: Linker::default(),
        forks: Vec::new(),
        lines,
        captures,
        insights: Vec::new(),
    };
    compiler.routines(&stages)
}

impl Compiler<'_> {
    fn routines(mut self, stages: &[Stages]) -> Result<Option<Routines>> {
        let mut outlook = Outlook::new(self.ground);
        let scores = stages.iter().flat_map(Stages::ends).map(|end| self.words.terms.bounds(end.score));
        let largest_score = cut(scores.map(|bounds| bounds.high.max(-bounds.low)).max().unwrap_or(1)).max(1);
        let banks = self.banks(stages, largest_score);
        let cells = self.claimed_cells(stages);
        // That a player cannot win is a fact about the whole score, and so must not be filed without the banks.
        let hopes = if banks.is_empty() { self.hopes(stages, cells.is_some(), &mut outlook) } else { [Term::TRUE; 2] };

        let threats = Threats::new(self.ground.play, if cells.is_some() { &[] } else { stages }, &mut self.words.terms);
        let mut tiers = Vec::new();
        let mut looming = Vec::new();
        for (mover, stages) in stages.iter().enumerate() {
            let (forks, threats) = self.tiers(mover, stages, &threats)?;
            tiers.push(forks);
            looming.push(threats);
        }
        let key = self.key(stages, &mut outlook);
        let live = self.live_lines(stages, &mut outlook);
        let material = self.material(stages)?;
        let mut movers = Vec::new();
        for (mover, (stages, tiers)) in stages.iter().zip(tiers).enumerate() {
            let other = looming.len() - 1 - mover;
            let late = self.first_score(&stages.late, Word::ZERO);
            let sign = 1 - 2 * mover as i64;
            let banked: Vec<_> =
                banks.iter().map(|&(slot, factor)| (self.words.terms.slot(slot), sign * factor)).collect();
            let banked = self.words.terms.linear(0, banked);
            let lasting = insight::lasting_score(stages, &outlook, &mut self.words.terms);
            let secure = self.words.terms.add(banked, lasting);
            let [secure, banked] = [secure, banked].map(|score| self.words.number(score));
            let hopes = hopes.map(|hope| self.words.number(hope));
            let live = self.words.code.add_multiple(live[other], live[mover], -1);
            let standing = self.words.code.add(live, material[other]);
            let (own, theirs) = if cells.is_some() { (Word::ONES, Word::ONES) } else { (hopes[mover], hopes[other]) };
            let appraisal =
                [own, theirs, looming[other], standing, secure, banked].into_iter().chain(key.iter().copied());

            movers.push(MoverRoutines {
                tiers,
                late: self.stores([late]),
                appraisal: self.stores(appraisal),
                hope: self.stores([hopes[mover]]),
            });
        }
        let mut effects = Vec::new();
        for ground in self.moves.clone() {
            self.options.budget.check()?;
            effects.push(self.effect(ground));
            if self.linker.operations() + self.words.code.len() > MOST_OPERATIONS {
                return Ok(None);
            }
        }
        if self.words.terms.overflowed() {
            return Ok(None);
        }
        let mut bank_bits = vec![0; self.words.planes.words];
        for &(slot, _) in &banks {
            self.words.planes.write(&mut bank_bits, slot, u32::MAX);
        }
        let most_lines = self.lines.iter().copied().max().unwrap_or(0).max(1);
        let prior =
            |(&lines, &is_capture)| 0.25 + 0.5 * if is_capture { 1.0 } else { lines as f32 / most_lines as f32 };
        Ok(Some(Routines {
            ground: Arc::clone(self.ground),
            largest_score,
            banks: bank_bits,
            least_win: threats.least_score().map_or(1, cut),
            priors: self.lines.iter().zip(&self.captures).map(prior).collect(),
            has_lines: self.lines.iter().any(|&lines| lines > 0),
            operations: self.linker.operations(),
            library: self.linker.link(self.options.kernels),
            planes: self.words.planes,
            forks: self.forks,
            insights: self.insights,
            cells: cells.unwrap_or_default(),
            movers,
            effects,
        }))
    }

    fn stores(&mut self, words: impl IntoIterator<Item = Word>) -> Routine {
        let outputs: Vec<Output> =
            words.into_iter().enumerate().map(|(cell, word)| Output::Store(cell, word)).collect();
        self.linker.add(&self.words.code, &outputs)
    }

    /// Whether these words are cheap enough to be worked out at every node. If so, the user is told what they are.
    fn can_afford(&mut self, words: &[Word], insight: &'static str) -> bool {
        let is_cheap = self.words.code.cost(words) <= DEAREST_INSIGHT;
        let is_news = words.iter().any(|&word| self.words.code.as_constant(word).is_none());
        if is_cheap && is_news && !self.insights.contains(&insight) {
            self.insights.push(insight);
        }
        is_cheap
    }

    /// None are used unless a score less its banked part fits the table.
    fn banks(&mut self, stages: &[Stages], largest_score: Score) -> Vec<(SlotId, i64)> {
        let banks = insight::banks(&self.moves, stages, &mut self.words.terms);
        let sizes = self.words.terms.domain_sizes();
        let most = banks.iter().map(|&(slot, factor)| i128::from(factor).abs() * i128::from(sizes[slot.index()]));
        if banks.is_empty() || most.sum::<i128>() + i128::from(largest_score) >= LARGEST_SCORE.into() {
            return Vec::new();
        }
        self.insights.push("banked score");
        banks
    }

    /// For each player, a condition without which they cannot win any more.
    fn hopes(&mut self, stages: &[Stages], has_zones: bool, outlook: &mut Outlook) -> [Term; 2] {
        if self.ground.play != Play::Partizan {
            return [Term::TRUE; 2];
        }
        let conditions = if has_zones {
            // A zone is won by the time that the board is full, so what happens then is of no account to it.
            [1, 0].map(|loser| stages[loser].early.iter().map(|end| end.when).collect())
        } else {
            insight::winning_conditions(stages, &self.words.terms)
        };
        conditions.map(|conditions| {
            let possible: Vec<Term> =
                conditions.iter().map(|&when| outlook.possible(&mut self.words.terms, when)).collect();
            let hope = self.words.terms.any(possible);
            let word = self.words.number(hope);
            if self.can_afford(&[word], "who can still win") { hope } else { Term::TRUE }
        })
    }

    /// For each player, how many of their lines can still be completed.
    fn live_lines(&mut self, stages: &[Stages], outlook: &mut Outlook) -> [Word; 2] {
        if self.ground.play != Play::Partizan {
            return [Word::ZERO; 2];
        }
        insight::winning_conditions(stages, &self.words.terms).map(|conditions| {
            let terms = &mut self.words.terms;
            let lines: Vec<Term> =
                conditions.iter().filter_map(|&when| insight::lines(terms, when)).flatten().collect();
            let live: Vec<_> = lines.into_iter().map(|line| (outlook.possible(terms, line), 1)).collect();
            let count = terms.linear(0, live);
            let count = self.words.number(count);
            if self.can_afford(&[count], "live lines") { count } else { Word::ZERO }
        })
    }

    /// For each player, how they stand in pieces and prospects once they have moved.
    fn material(&mut self, stages: &[Stages]) -> Result<[Word; 2]> {
        let WordLowering { terms, simplifier, .. } = &mut self.words;
        let Some(mut material) = Material::new(stages, terms) else { return Ok([Word::ZERO; 2]) };
        let mut prospects = Vec::new();
        let mut marks = self.captures.iter_mut();
        for (mover, side) in self.ground.sides.iter().enumerate() {
            let mut captures = Vec::new();
            for (ground, is_capture) in side.moves.iter().zip(&mut marks) {
                self.options.budget.check()?;
                *is_capture = material.is_capture(mover, ground, terms);
                captures.extend(is_capture.then_some(ground));
            }
            prospects.push(material.prospects(&captures, terms, simplifier));
        }
        let lead = terms.subtract(material.reserves[0], material.reserves[1]);
        let lead = self.words.number(lead);
        let prospects = [0, 1].map(|player| self.words.number(prospects[player]));
        let lead = if self.can_afford(&[lead], "pieces") { lead } else { Word::ZERO };
        let prospects = if self.can_afford(&prospects, "threats to capture") { prospects } else { [Word::ZERO; 2] };
        Ok([(0, PIECE), (1, -PIECE)].map(|(player, piece)| {
            let parts = [(lead, piece), (prospects[player], PROSPECT), (prospects[1 - player], -DANGER)];
            parts.into_iter().fold(Word::ZERO, |sum, (part, factor)| self.words.code.add_multiple(sum, part, factor))
        }))
    }

    /// For each move, the cell that it claims, if wins are likely to have zones. They seldom do where both players
    /// make lines, since the loser too could make one with all the free cells.
    fn claimed_cells(&mut self, stages: &[Stages]) -> Option<Vec<u64>> {
        let terms = &mut self.words.terms;
        let slots = insight::claimed_slots(self.ground, stages, terms).filter(|slots| slots.len() <= 64)?;
        let makes_lines = |stages: &Stages| stages.early.iter().any(|end| insight::lines(terms, end.when).is_some());
        if stages.iter().all(makes_lines) {
            return None;
        }
        self.insights.push("the cells that each win needs");
        Some((0..2).flat_map(|_| 0..slots.len()).map(|cell| 1 << cell).collect())
    }

    /// The score of the first end rule that holds.
    fn first_score(&mut self, ends: &[End], otherwise: Word) -> Word {
        ends.iter().rfold(otherwise, |later, end| {
            let score = self.words.number(end.score);
            let tag = self.words.code.constant(super::ENDED);
            let ended = self.words.code.add_multiple(tag, score, 4);
            self.words.choose(end.when, ended, later)
        })
    }

    /// The first fork of each tier, and the number of the mover's threats. The first of all also tries the end rules.
    fn tiers(&mut self, mover: usize, stages: &Stages, threats: &Threats) -> Result<(Vec<usize>, Word)> {
        let mut forks = Vec::new();
        let mut looming = Word::ZERO;
        for tier in stages.tiers.iter().map(Vec::as_slice).chain(stages.tiers.is_empty().then_some(&[][..])) {
            let lanes = self.lanes(tier)?;
            let (tests, masks) = self.test_lanes(&lanes);
            let mut outputs = Vec::new();
            let mut wins = Word::ZERO;
            if forks.is_empty() {
                let end = self.first_score(&stages.early, Word::ZERO);
                let broken = self.words.code.constant(super::BROKEN);
                outputs.push(Output::Store(END, self.words.choose(stages.broken, broken, end)));
                (wins, looming) = self.threats(mover, &lanes, &masks, threats);
            }
            if self.words.code.cost(&masks) > DEAR_GUARDS {
                outputs.extend([Output::Store(BRANCHES, Word::ZERO), Output::StopIfZero(self.any_ready(&lanes))]);
            }
            outputs.extend(tests);
            outputs.push(Output::Store(WINS, wins));
            forks.push(self.add_fork(&lanes, &outputs));
        }
        Ok((forks, looming))
    }

    /// A word that is zero only where no guard holds, from their tests of single slots.
    fn any_ready(&mut self, lanes: &Lanes) -> Word {
        let terms = &mut self.words.terms;
        let mut cubes = Vec::new();
        for &(_, (_, guard)) in lanes.iter().flatten() {
            for alternative in terms.disjuncts(guard) {
                let is_test = |part: &Term| matches!(terms.node(*part), Node::Among(..));
                let tests: Vec<Term> = terms.conjuncts(&alternative).iter().copied().filter(is_test).collect();
                cubes.push(terms.all(tests));
            }
        }
        let ready = terms.any(cubes);
        let ready = self.words.number(ready);
        if self.words.code.cost(&[ready]) > DEAR_GUARDS / 4 { Word::ONES } else { ready }
    }

    /// The moves that win at once, all in one word, and the number that would if they were legal.
    fn threats(&mut self, mover: usize, lanes: &Lanes, masks: &[Word], threats: &Threats) -> (Word, Word) {
        let mut wins = Word::ZERO;
        let mut looming = Vec::new();
        for (word, &legal) in lanes.iter().zip(masks) {
            let mut looms = Vec::new();
            let completes = conditions(word, |branch, _| {
                let threat = branch.as_move().map(|id| {
                    let threat = threats.of(mover, self.moves[id as usize], &mut self.words.terms);
                    self.lines[id as usize] = threat.lines;
                    threat
                });
                looms.push(threat.map_or(Term::FALSE, |threat| threat.looms));
                threat.map_or(Term::FALSE, |threat| threat.wins)
            });
            let looms: Vector = completes.iter().map(|&(lane, _)| lane).zip(looms).collect();
            let completes = self.words.vector(&completes);
            let winning = self.words.code.and(completes, legal);
            wins = self.words.code.or(wins, winning);
            looming.push(self.words.vector(&looms));
        }
        let looming = self.count(&looming);
        if self.can_afford(&[wins], "wins at once and threats") { (wins, looming) } else { (Word::ZERO, Word::ZERO) }
    }

    /// The words of a key: the state, with every bit set in each dead slot. That has to be no code of its own.
    fn key(&mut self, stages: &[Stages], outlook: &mut Outlook) -> Vec<Word> {
        let state: Vec<Word> = (0..self.words.planes.words).map(|word| self.words.code.input(word)).collect();
        let mut marks = std::collections::BTreeMap::<(usize, usize, u32), Vector>::new();
        for (slot, is_dead) in insight::dead_slots(self.ground, stages, outlook, &mut self.words.terms) {
            if !self.words.terms.domain_sizes()[slot.index()].is_power_of_two() {
                let bits = self.words.planes.bits(slot);
                for bit in bits {
                    let kind = (bit.word, bits[0].word, bit.lane.wrapping_sub(bits[0].lane) % 64);
                    marks.entry(kind).or_default().push((bits[0].lane, is_dead));
                }
            }
        }
        let mut key = state.clone();
        for ((word, _, by), dead) in marks {
            let dead = self.words.vector(&dead);
            let dead = self.words.code.rotate(dead, -(by as i32));
            key[word] = self.words.code.or(key[word], dead);
        }
        if key != state && self.can_afford(&key, "dead slots") { key } else { state }
    }

    fn effect(&mut self, ground: &GroundMove) -> Effect {
        let mut cleared = vec![0; self.words.planes.words];
        let mut set = cleared.clone();
        let mut computed: Vec<(SlotId, Term)> = Vec::new();
        for &(slot, code) in &ground.effects {
            if let Some(code) = self.words.terms.as_constant(code) {
                self.words.planes.write(&mut cleared, slot, u32::MAX);
                self.words.planes.write(&mut set, slot, code as u32);
            } else {
                computed.push((slot, code));
            }
        }
        let routine = (!computed.is_empty()).then(|| {
            let state = self.words.state_after(&computed);
            self.stores(state)
        });
        let again = self.words.simplifier.simplify(&mut self.words.terms, ground.again);
        let again_routine = self.words.terms.as_constant(again).is_none().then(|| {
            let again = self.words.number(again);
            self.stores([again])
        });
        Effect { cleared, set, routine, again: again == Term::TRUE, again_routine }
    }
}

pub(super) fn cut(score: i64) -> Score {
    score.clamp((-LARGEST_SCORE).into(), LARGEST_SCORE.into()) as Score
}
