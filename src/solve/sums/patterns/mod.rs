//! Games in which a move looks for a pattern of codes and writes constants, as where pieces step, jump and capture.
//!
//! A position is divided as in any [game](super::general), but on sets of moves in the place of terms, which is many
//! times quicker. A component is its patterns and its codes, with the slots in their order or in the opposite one.

mod book;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::book::{Book, Cell, Group, MOST_CODES, Pattern, members};
use super::archive::{Archive, KeyKind};
use super::general::{RAREST_SPLIT, SAMPLES, SAMPLING_EFFORT};
use super::rules::{Move, SumRules};
use super::splitter::{ComponentId, Halt, Options, Part, Splitter, Splitting, room_for_one};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, SlotId, Terms};

/// The archive's number for a book.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct BookId(u32);

type Codes = SmallVec<[u8; 24]>;

pub(super) struct Patterns {
    /// The slots that some move tests, and the book of the whole game over them.
    whole: Arc<(Vec<SlotId>, Book)>,
    codes: usize,
    /// Of a book and its mirror image, only the one with the lower number.
    books: FxHashMap<BookId, Arc<Book>>,
    /// By the book that it is from, which is `None` for the whole: a group's own book, and its mirror image.
    excerpts: FxHashMap<(Option<BookId>, Group), [BookId; 2]>,
    components: FxHashMap<ComponentId, (BookId, Codes)>,
    /// A cache of how the position after a move falls apart.
    summands: FxHashMap<(BookId, Codes), SmallVec<[ComponentId; 4]>>,
    archive: Arc<Archive>,
    effort: u64,
    budget: Budget,
}

/// `None` unless the rules cannot fail, and every move is a pattern.
pub(super) fn splitter(
    rules: &SumRules,
    terms: &Terms,
    archive: &Arc<Archive>,
    budget: &Budget,
) -> Result<Option<Box<dyn Splitter>>> {
    let tests: Option<Vec<_>> = rules.moves.iter().map(|own| own.tests(terms)).collect();
    let Some(tests) = tests.filter(|_| rules.faults.is_empty()) else { return Ok(None) };
    let mut slots: Vec<SlotId> = tests.iter().flatten().map(|&(slot, _)| slot).collect();
    slots.sort_unstable();
    slots.dedup();
    let codes = slots.iter().map(|slot| terms.domain_sizes()[slot.index()] as usize).max().unwrap_or(0);
    if codes > MOST_CODES || slots.len() > u16::MAX.into() {
        return Ok(None);
    }
    let patterns = rules.moves.iter().zip(&tests).map(|(own, tests)| pattern(own, tests, &slots, terms));
    let Some(patterns) = patterns.collect::<Option<Vec<_>>>() else { return Ok(None) };
    budget.reserve(Book::table_bytes(patterns.len(), slots.len(), codes))?;
    let whole = Book::new(book::normal(patterns), slots.len(), codes);
    let (books, excerpts, components, summands, effort) = Default::default();
    let (whole, archive, budget) = (Arc::new((slots, whole)), Arc::clone(archive), budget.clone());
    Ok(Some(Box::new(Patterns { whole, codes, books, excerpts, components, summands, archive, effort, budget })))
}

fn pattern(own: &Move, tests: &[(SlotId, u64)], slots: &[SlotId], terms: &Terms) -> Option<Pattern> {
    let size = |slot: SlotId| terms.domain_sizes()[slot.index()];
    let place = |slot: SlotId| slots.binary_search(&slot).ok().map(|place| place as u16);
    let mut cells = SmallVec::<[Cell; 6]>::new();
    for &(slot, passing) in tests {
        cells.push(Cell { slot: place(slot)?, barring: (!passing & ((1 << size(slot)) - 1)) as u16, writes: None });
    }
    // What becomes of a slot that no move tests is of no account.
    for (slot, place, code) in own.effects.iter().filter_map(|&(slot, code)| Some((slot, place(slot)?, code))) {
        let writes = Some(terms.as_constant(code).filter(|code| (0..size(slot).into()).contains(code))? as u8);
        match cells.iter_mut().find(|cell| cell.slot == place) {
            Some(cell) => cell.writes = writes,
            None => cells.push(Cell { slot: place, barring: 0, writes }),
        }
    }
    cells.sort_unstable();
    Some(Pattern { cells, players: own.players })
}

fn play(pattern: &Pattern, position: &mut [u8]) {
    for cell in &pattern.cells {
        if let Some(code) = cell.writes {
            position[usize::from(cell.slot)] = code;
        }
    }
}

impl Patterns {
    fn position(&self, slots: &[Code]) -> Codes {
        self.whole.0.iter().map(|slot| slots[slot.index()] as u8).collect()
    }

    fn identify(&mut self, from: Option<BookId>, book: &Book, group: Group, position: &[u8]) -> Result<ComponentId> {
        let codes: Codes = group.slots.iter().map(|&slot| position[usize::from(slot)]).collect();
        let key = (from, group);
        let [own, mirror] = if let Some(&known) = self.excerpts.get(&key) {
            known
        } else {
            let books = self.shelve(book.excerpt(&key.1), codes.len())?;
            *self.excerpts.entry(key).or_insert(books)
        };
        let (id, codes) = (mirror, codes.iter().rev().copied().collect()).min((own, codes));
        let mut key = SmallVec::<[u8; 64]>::from_slice(&[KeyKind::Codes as u8]);
        key.extend_from_slice(&id.0.to_le_bytes());
        key.extend_from_slice(&codes);
        let weight = self.books[&id].patterns.len() as u32;
        let (component, _) = self.archive.enter(&key, weight, &self.budget)?;
        room_for_one(self.components.len(), self.components.capacity(), 48, &self.budget)?;
        self.components.entry(component).or_insert((id, codes));
        Ok(component)
    }

    fn shelve(&mut self, patterns: Vec<Pattern>, slots: usize) -> Result<[BookId; 2]> {
        self.budget.reserve(Book::table_bytes(patterns.len(), slots, self.codes))?;
        self.effort += 8 * patterns.len() as u64;
        let name = |patterns| self.archive.enter(&book::key(patterns), 0, &self.budget).map(|(id, _)| BookId(id.0));
        let mirrored = book::mirrored(&patterns, slots);
        let names = [name(&patterns)?, name(&mirrored)?];
        let (least, patterns) = if names[0] <= names[1] { (names[0], patterns) } else { (names[1], mirrored) };
        self.books.entry(least).or_insert_with(|| Arc::new(Book::new(patterns, slots, self.codes)));
        Ok(names)
    }

    fn divide(&mut self, book: &Book, position: &[u8]) -> SmallVec<[Group; 2]> {
        self.effort += (8 + position.len() * (1 + book.patterns.len() / 256)) as u64;
        book.divide(position)
    }
}

impl Splitter for Patterns {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let (tested, book) = &*Arc::clone(&self.whole);
        let position = self.position(slots);
        let part = |group: Group| {
            let slots = group.slots.iter().map(|&slot| tested[usize::from(slot)]).collect();
            Ok(Part { id: self.identify(None, book, group, &position)?, slots })
        };
        book.divide(&position).into_iter().map(part).collect()
    }

    fn options(&mut self, id: ComponentId, _: bool) -> Result<Options, Halt> {
        let (name, position) = self.components[&id].clone();
        let book = Arc::clone(&self.books[&name]);
        let mut options = Options::default();
        for pattern in members(&book.legal(&position)).map(|number| &book.patterns[number]) {
            let mut after = (name, Codes::from_slice(&position));
            play(pattern, &mut after.1);
            self.effort += 2;
            if let Some(known) = self.summands.get(&after) {
                options.summands.extend_from_slice(known);
            } else {
                let first = options.summands.len();
                for group in self.divide(&book, &after.1) {
                    options.summands.push(self.identify(Some(name), &book, group, &after.1)?);
                }
                if self.summands.len() as u64 > self.budget.memory() >> 11 {
                    self.summands.clear();
                }
                self.summands.insert(after, options.summands[first..].into());
            }
            options.close(pattern.players);
        }
        Ok(options)
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn fork(&self, known: &[ComponentId]) -> Option<Box<dyn Splitter>> {
        let components: FxHashMap<_, _> = known.iter().map(|id| (*id, self.components[id].clone())).collect();
        Some(Box::new(Self {
            whole: Arc::clone(&self.whole),
            books: components.values().map(|(name, _)| (*name, Arc::clone(&self.books[name]))).collect(),
            excerpts: FxHashMap::default(),
            components,
            summands: FxHashMap::default(),
            archive: Arc::clone(&self.archive),
            budget: self.budget.clone(),
            ..*self
        }))
    }

    fn len(&self) -> usize {
        self.components.len()
    }

    fn weight(&self, id: ComponentId) -> u32 {
        self.archive.record(id).weight()
    }

    fn may_prune(&self, _: ComponentId) -> bool {
        true
    }

    fn effort(&self) -> u64 {
        self.effort
    }

    fn splitting(&mut self, slots: &[Code]) -> Result<Splitting> {
        let (_, book) = &*Arc::clone(&self.whole);
        let start = self.position(slots);
        if book.divide(&start).len() > 1 {
            return Ok(Splitting::Early);
        }
        let mut random = fastrand::Rng::with_seed(0);
        let mut position = start.clone();
        let (mut positions, mut sums) = (0, 0);
        let enough = self.effort + SAMPLING_EFFORT;
        while positions < SAMPLES && self.effort < enough {
            positions += 1;
            sums += u32::from(self.divide(book, &position).len() > 1);
            match random.choice(members(&book.legal(&position)).collect::<Vec<_>>()) {
                Some(number) => play(&book.patterns[number], &mut position),
                None => position.clone_from(&start),
            }
        }
        Ok(if sums * RAREST_SPLIT > positions { Splitting::Late } else { Splitting::Never })
    }

    fn method(&self) -> &'static str {
        "each move matches a pattern, so positions are split by the slots that can still change"
    }
}
