//! Where canonical forms are interned, with what is remembered about them.

use std::hash::{BuildHasher, Hash};
use std::ops::{Deref, DerefMut};
use std::sync::{LazyLock, Mutex, MutexGuard};

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::dyadic::Dyadic;
use super::form::Form;
use super::number_up_star::NumberUpStar;
use super::{LEFT, RIGHT};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::lock::locked;

/// Forms cross between games and threads, so the process has one store.
static STORE: LazyLock<Mutex<Store>> = LazyLock::new(|| Mutex::new(Store::new()));

/// The one node that is not canonical: the game that is being simplified.
pub(super) const DRAFT: Form = Form(1);
/// A table of results that can be found again is emptied at this size.
const MEMO_ENTRIES: usize = 14 << 20;

pub(super) type Options = SmallVec<[Form; 4]>;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub closed: Option<Box<NumberUpStar>>,
    /// In order of their handles. Those of a closed value are filled in by [`Forms::list_options`].
    pub options: [Options; 2],
    pub stops: [Dyadic; 2],
    /// At least the atomic weight of any infinitesimal part: the moves to a closed value, plus its ups.
    pub height: u64,
    /// The largest nimber in any closed value within, if it fits.
    pub largest_star: u64,
    /// A hash of the structure. Unlike a handle, it does not depend on what was computed before.
    pub fingerprint: u64,
}

#[derive(Default)]
pub(super) struct Store {
    nodes: Vec<Node>,
    by_value: FxHashMap<NumberUpStar, Form>,
    by_options: FxHashMap<[Options; 2], Form>,
    pub order: FxHashMap<[Form; 2], bool>,
    /// Comparisons with [`DRAFT`].
    pub draft_order: FxHashMap<[Form; 2], bool>,
    pub sums: FxHashMap<[Form; 2], Form>,
    pub negatives: FxHashMap<Form, Form>,
    pub steps: u64,
}

impl Store {
    fn new() -> Self {
        let mut store = Self::default();
        store.closed(NumberUpStar::default());
        store.nodes.push(Node::default());
        store
    }

    pub fn lock() -> MutexGuard<'static, Self> {
        locked(&STORE)
    }

    pub fn node(&self, form: Form) -> &Node {
        &self.nodes[form.0 as usize]
    }

    pub fn as_closed(&self, form: Form) -> Option<&NumberUpStar> {
        self.node(form).closed.as_deref()
    }

    pub fn as_number(&self, form: Form) -> Option<&Dyadic> {
        self.as_closed(form).filter(|value| value.is_number()).map(|value| &value.number)
    }

    pub fn closed(&mut self, value: NumberUpStar) -> Form {
        if let Some(&form) = self.by_value.get(&value) {
            return form;
        }
        let form = self.push(Node {
            options: Default::default(),
            stops: [value.number.clone(), value.number.clone()],
            height: value.ups.unsigned_abs().try_into().unwrap_or(u64::MAX),
            largest_star: value.star.try_into().unwrap_or(u64::MAX),
            fingerprint: FxBuildHasher.hash_one(&value),
            closed: Some(Box::new(value.clone())),
        });
        self.by_value.insert(value, form);
        form
    }

    pub fn known(&self, options: &[Options; 2]) -> Option<Form> {
        self.by_options.get(options).copied()
    }

    /// The options have to be canonical, and not those of a closed value.
    pub fn intern(&mut self, mut options: [Options; 2]) -> Form {
        for side in &mut options {
            side.sort_unstable_by_key(|form| form.0);
        }
        self.known(&options).unwrap_or_else(|| {
            let form = self.push(self.describe(options.clone()));
            self.by_options.insert(options, form);
            form
        })
    }

    /// Makes [`DRAFT`] the game with these options, which must not equal a number.
    pub fn set_draft(&mut self, options: [Options; 2]) {
        self.nodes[DRAFT.0 as usize] = self.describe(options);
        self.draft_order.clear();
        self.draft_order.shrink_to(256);
    }

    /// The best stop that the player can move to.
    pub fn best_stop(&self, options: &[Form], player: usize) -> Option<&Dyadic> {
        let stops = options.iter().map(|&option| &self.node(option).stops[1 - player]);
        if player == LEFT { stops.max() } else { stops.min() }
    }

    fn describe(&self, options: [Options; 2]) -> Node {
        let within = || options.iter().flatten().map(|&option| self.node(option));
        let fingerprint = |side: &Options| {
            side.iter().fold(0u64, |sum, &option| sum.wrapping_add(self.node(option).fingerprint.rotate_left(29)))
        };
        Node {
            closed: None,
            stops: [LEFT, RIGHT].map(|player| self.best_stop(&options[player], player).cloned().unwrap_or_default()),
            height: within().map(|node| node.height).max().unwrap_or(0).saturating_add(1),
            largest_star: within().map(|node| node.largest_star).max().unwrap_or(0),
            fingerprint: FxBuildHasher.hash_one((1, fingerprint(&options[LEFT]), fingerprint(&options[RIGHT]))),
            options,
        }
    }

    fn push(&mut self, node: Node) -> Form {
        self.nodes.push(node);
        Form(self.nodes.len() as u32 - 1)
    }
}

/// The store, held for one piece of work.
pub(super) struct Forms<'a> {
    store: MutexGuard<'static, Store>,
    pub budget: &'a Budget,
    /// The count of steps at which work on loops is given up.
    last_step: u64,
}

impl<'a> Forms<'a> {
    pub fn open(budget: &'a Budget) -> Self {
        Self::within(u64::MAX, budget)
    }

    pub fn within(steps: u64, budget: &'a Budget) -> Self {
        let store = Store::lock();
        Self { last_step: store.steps.saturating_add(steps), store, budget }
    }

    /// Counts many steps at once, before they are taken.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps > self.last_step {
            Err(Error::limit("the value would take long to find"))
        } else {
            self.budget.check()
        }
    }

    /// Counts a step of work, and now and then looks at the budget.
    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(256) { self.make_room() } else { Ok(()) }
    }

    #[cold]
    fn make_room(&mut self) -> Result<()> {
        if self.order.len() > MEMO_ENTRIES {
            self.order.clear();
        }
        let room = self.budget.reserve(growth(&self.order) + growth(&self.sums) + growth(&self.by_options));
        if room.is_err() {
            // The next question should not be refused for what this one left behind.
            (self.order, self.sums) = Default::default();
        }
        room
    }

    /// Makes sure that the node holds its options.
    #[inline]
    pub fn list_options(&mut self, form: Form) -> Result<()> {
        let node = self.node(form);
        if node.options[LEFT].is_empty()
            && let Some(value) = node.closed.as_deref().filter(|value| !value.is_number())
        {
            let options = [value.options(LEFT)?, value.options(RIGHT)?];
            let options = options.map(|side| side.into_iter().map(|option| self.closed(option)).collect());
            self.nodes[form.0 as usize].options = options;
        }
        Ok(())
    }

    /// The canonical options; none for a number.
    pub fn options(&mut self, form: Form) -> Result<[Options; 2]> {
        self.list_options(form)?;
        Ok(self.node(form).options.clone())
    }
}

/// The bytes that a table is about to ask for.
fn growth<K: Hash, V>(table: &FxHashMap<K, V>) -> u64 {
    let nearly_full = table.len() + 1024 > table.capacity();
    if nearly_full { (table.capacity() * size_of::<(K, V)>()) as u64 * 5 / 2 } else { 0 }
}

impl Deref for Forms<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl DerefMut for Forms<'_> {
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.store
    }
}
