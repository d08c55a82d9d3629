//! Impartial games in which the last to move loses: simplified forms, their sums and their genera.
//!
//! The form of a sum is far larger than those of its parts, so a sum is kept as a list of *atoms*, each simplified by
//! Conway's rule. Heaps of one cancel in pairs, and heaps of two are only counted, since a genus covers any number.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use crate::budget::Budget;
use crate::error::Result;

/// A game, as a sum. It means something only to the [`MisereForms`] that made it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MisereForm {
    /// The number of a sorted list of atoms.
    atoms: u32,
    twos: u32,
    one: bool,
}

/// The Grundy value, and the misère Grundy values with 0, 1, 2, ... heaps of two added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Genus {
    grundy: u32,
    /// As few as will do. The last two alternate for ever.
    misere: SmallVec<[u32; 4]>,
}

struct Atom {
    /// Sorted. Those of a nim heap are not listed.
    options: Arc<[MisereForm]>,
    /// Its size, if it is a nim heap; that is then even, and at least 4.
    heap: Option<u32>,
    /// The length of its longest game.
    height: u64,
    grundy: u32,
    /// If it and all its subpositions have the genera of positions of Nim: whether that is one of heaps of one.
    tame: Option<Tame>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tame {
    Fickle,
    Firm,
}

type Atoms = SmallVec<[u32; 6]>;

pub(crate) struct MisereForms {
    atoms: Vec<Atom>,
    by_options: FxHashMap<Arc<[MisereForm]>, MisereForm>,
    by_heap: FxHashMap<u32, MisereForm>,
    lists: IndexSet<Atoms, FxBuildHasher>,
    /// By list.
    genera: FxHashMap<u32, Genus>,
    budget: Budget,
}

impl Genus {
    fn of_nim(grundy: u32, tame: Tame) -> Self {
        let misere = match tame {
            Tame::Fickle => smallvec![grundy ^ 1, grundy ^ 2, grundy],
            Tame::Firm => smallvec![grundy, grundy ^ 2],
        };
        Self { grundy, misere }
    }

    /// It is 0 just where the player to move loses.
    pub fn misere_grundy(&self) -> u32 {
        self.misere[0]
    }

    fn with_twos(&self, twos: usize) -> u32 {
        let tail = self.misere.len() - 2;
        self.misere[if twos < tail { twos } else { tail + (twos - tail) % 2 }]
    }

    fn trimmed(mut self) -> Self {
        while matches!(self.misere[..], [.., a, _, b] if a == b) {
            self.misere.pop();
        }
        self
    }
}

/// As in *Winning Ways*: `4^146`.
impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |&value: &u32| if value > 9 { format!("({value})") } else { value.to_string() };
        write!(f, "{}^{}", digit(&self.grundy), self.misere.iter().map(digit).collect::<String>())
    }
}

fn mex(values: &mut [u32]) -> u32 {
    values.sort_unstable();
    values.iter().fold(0, |least, &value| least + u32::from(value == least))
}

impl MisereForms {
    pub fn new(budget: &Budget) -> Self {
        let (atoms, by_options, by_heap, genera) = Default::default();
        Self { atoms, by_options, by_heap, lists: IndexSet::from_iter([Atoms::new()]), genera, budget: budget.clone() }
    }

    pub fn add(&mut self, g: MisereForm, h: MisereForm) -> MisereForm {
        let atoms = if g.atoms == 0 || h.atoms == 0 {
            g.atoms + h.atoms
        } else {
            self.list(self.atoms_of(g).iter().chain(self.atoms_of(h)).copied().collect())
        };
        MisereForm { atoms, twos: g.twos + h.twos, one: g.one ^ h.one }
    }

    /// The game with these options, simplified.
    pub fn with_options(&mut self, mut options: Vec<MisereForm>) -> Result<MisereForm> {
        self.budget.check()?;
        options.sort_unstable();
        options.dedup();
        // The mex rule holds for nim heaps, provided that one of them has at most one bean.
        let heaps: Option<Vec<u32>> = options.iter().map(|&option| self.as_heap(option)).collect();
        if let Some(mut heaps) = heaps.filter(|heaps| heaps.is_empty() || heaps.iter().any(|&heap| heap < 2)) {
            return Ok(self.heap(mex(&mut heaps)));
        }
        if let Some(&known) = self.by_options.get(&options[..]) {
            return Ok(known);
        }
        let options: Arc<[MisereForm]> = options.into();
        let form = match self.simpler(&options)? {
            Some(simpler) => simpler,
            None => self.new_atom(&options)?,
        };
        self.by_options.insert(options, form);
        Ok(form)
    }

    pub fn genus(&mut self, form: MisereForm) -> Result<Genus> {
        self.solve(form.atoms)?;
        let genus = &self.genera[&form.atoms];
        let one = u32::from(form.one);
        let misere = (0..genus.misere.len()).map(|more| genus.with_twos(form.twos as usize + more) ^ one).collect();
        Ok(Genus { grundy: self.grundy(form), misere }.trimmed())
    }

    fn atoms_of(&self, form: MisereForm) -> &Atoms {
        &self.lists[form.atoms as usize]
    }

    fn each_atom(&self, form: MisereForm) -> impl Iterator<Item = &Atom> {
        self.atoms_of(form).iter().map(|&atom| &self.atoms[atom as usize])
    }

    fn list(&mut self, mut atoms: Atoms) -> u32 {
        atoms.sort_unstable();
        self.lists.insert_full(atoms).0 as u32
    }

    fn push(&mut self, atom: Atom) -> MisereForm {
        self.atoms.push(atom);
        MisereForm { atoms: self.list(smallvec![self.atoms.len() as u32 - 1]), twos: 0, one: false }
    }

    /// An odd heap is the even one below it, and a heap of one.
    fn heap(&mut self, size: u32) -> MisereForm {
        let even = size & !1;
        let base = match self.by_heap.get(&even) {
            _ if even <= 2 => MisereForm { twos: even / 2, ..MisereForm::default() },
            Some(&known) => known,
            None => {
                let tame = Some(Tame::Firm);
                let form = self.push(Atom {
                    options: Arc::new([]),
                    heap: Some(even),
                    height: even.into(),
                    grundy: even,
                    tame,
                });
                self.by_heap.insert(even, form);
                form
            }
        };
        MisereForm { one: size & 1 == 1, ..base }
    }

    fn as_heap(&self, form: MisereForm) -> Option<u32> {
        let even = match (&self.atoms_of(form)[..], form.twos) {
            ([], twos @ ..=1) => 2 * twos,
            (&[only], 0) => self.atoms[only as usize].heap?,
            _ => return None,
        };
        Some(even + u32::from(form.one))
    }

    fn grundy(&self, form: MisereForm) -> u32 {
        self.each_atom(form).fold(form.twos % 2 * 2 + u32::from(form.one), |sum, atom| sum ^ atom.grundy)
    }

    fn height(&self, form: MisereForm) -> u64 {
        self.each_atom(form).map(|atom| atom.height).sum::<u64>() + 2 * u64::from(form.twos) + u64::from(form.one)
    }

    /// A sum of tame games is tame, and fickle only if they all are.
    fn tame(&self, form: MisereForm) -> Option<Tame> {
        let twos = if form.twos > 0 { Tame::Firm } else { Tame::Fickle };
        self.each_atom(form).try_fold(twos, |sum, atom| Some(sum.max(atom.tame?)))
    }

    /// Sorted, and each once.
    fn options(&mut self, form: MisereForm) -> Vec<MisereForm> {
        let mut options = Vec::new();
        let atoms = self.atoms_of(form).clone();
        for (place, &atom) in atoms.iter().enumerate().filter(|&(place, atom)| place == 0 || atoms[place - 1] != *atom)
        {
            let mut others = atoms.clone();
            others.remove(place);
            let others = MisereForm { atoms: self.list(others), ..form };
            let own = match &self.atoms[atom as usize] {
                &Atom { heap: Some(size), .. } => (0..size).map(|smaller| self.heap(smaller)).collect(),
                atom => Arc::clone(&atom.options),
            };
            options.extend(own.iter().map(|&option| self.add(option, others)));
        }
        if let Some(twos) = form.twos.checked_sub(1) {
            options.extend([false, true].map(|one| MisereForm { twos, one, ..form }));
        }
        options.extend(form.one.then_some(MisereForm { one: false, ..form }));
        options.sort_unstable();
        options.dedup();
        options
    }

    /// A game equals one whose options are among its own, if each of its others can be answered by a move to that one.
    fn simpler(&mut self, options: &[MisereForm]) -> Result<Option<MisereForm>> {
        let Some(&tallest) = options.iter().max_by_key(|&&option| self.height(option)) else { return Ok(None) };
        let with_one = MisereForm { one: true, ..tallest };
        if !tallest.one && self.options(with_one) == options {
            return Ok(Some(with_one));
        }
        let grundy = mex(&mut options.iter().map(|&option| self.grundy(option)).collect::<Vec<_>>());
        for candidate in self.options(tallest) {
            if self.grundy(candidate) != grundy {
                continue;
            }
            self.budget.check()?;
            let kept = self.options(candidate);
            if !kept.iter().all(|option| options.binary_search(option).is_ok()) {
                continue;
            }
            let mut others = options.iter().filter(|option| kept.binary_search(option).is_err());
            // The proviso: the player to move wins the empty game, and so has to win this one.
            if others.all(|&other| self.options(other).binary_search(&candidate).is_ok())
                && (!kept.is_empty() || self.genus_from(options)?.misere_grundy() != 0)
            {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn new_atom(&mut self, options: &Arc<[MisereForm]>) -> Result<MisereForm> {
        let grundy = mex(&mut options.iter().map(|&option| self.grundy(option)).collect::<Vec<_>>());
        let height = options.iter().map(|&option| self.height(option)).max().unwrap_or(0) + 1;
        let mut tame = None;
        if options.iter().all(|&option| self.tame(option).is_some()) {
            let genus = self.genus_from(options)?;
            let kinds = if grundy < 2 { &[Tame::Fickle, Tame::Firm][..] } else { &[Tame::Firm] };
            tame = kinds.iter().copied().find(|&kind| genus == Genus::of_nim(grundy, kind));
        }
        Ok(self.push(Atom { options: Arc::clone(options), heap: None, height, grundy, tame }))
    }

    /// Makes sure that the genus of a list of atoms is known.
    fn solve(&mut self, atoms: u32) -> Result<()> {
        if self.genera.contains_key(&atoms) {
            return Ok(());
        }
        self.budget.check()?;
        let form = MisereForm { atoms, ..MisereForm::default() };
        let genus = if let Some(tame) = self.tame(form) {
            Genus::of_nim(self.grundy(form), tame)
        } else {
            let options = self.options(form);
            stacker::maybe_grow(64 << 10, 1 << 20, || self.genus_from(&options))?
        };
        self.genera.insert(atoms, genus);
        Ok(())
    }

    /// There has to be an option.
    fn genus_from(&mut self, options: &[MisereForm]) -> Result<Genus> {
        let genera = options.iter().map(|&option| self.genus(option)).collect::<Result<Vec<_>>>()?;
        let mut values: Vec<u32> = genera.iter().map(|genus| genus.grundy).collect();
        let mut genus = Genus { grundy: mex(&mut values), misere: SmallVec::new() };
        // Once the options all alternate, each value follows from the one before and the parity of its place.
        let settled = genera.iter().map(|genus| genus.misere.len()).max().unwrap_or(0);
        while genus.misere.len() <= settled || !matches!(genus.misere[..], [.., a, _, b] if a == b) {
            values.clear();
            values.extend(genera.iter().map(|option| option.with_twos(genus.misere.len())));
            values.extend(genus.misere.last().into_iter().flat_map(|&fewer| [fewer, fewer ^ 1]));
            genus.misere.push(mex(&mut values));
        }
        Ok(genus.trimmed())
    }
}
