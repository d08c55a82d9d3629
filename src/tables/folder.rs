//! The tables of one game: finding them, asking them, and adding to them under a lock.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::format::{Disk, VERSION, check_version, hex, names_in, unreadable};
use super::job::{Job, apart};
use super::orders::{Cluster, Order};
use super::peers::{Alone, Peers};
use super::sectors::{Sectors, Surveyor};
use super::{Audit, Floor, Kind, Listing, Reader};
use crate::backend::{Layout, Machine, Stop};
use crate::budget::Budget;
use crate::cgt::Rational;
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::lock::locked;
use crate::solve::{Outcome, Verdict};
use crate::source::input;
use crate::space::Scheme;

/// The file at the top that gives the format, and what it says before the number.
const MARKER: (&str, &str) = ("torere-tables", "torere tables, format ");
const LISTING: &str = "listing-";
const SECTORS: &str = "sectors";
/// How often a run that waits for another looks at the lock.
const LOCK_POLL: Duration = Duration::from_millis(50);

/// Where a listing sets out from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Starts(&'a [Position]),
    /// Every assignment that meets the invariants.
    All,
}

/// A stored margin.
pub(crate) struct Margin {
    pub score: Rational,
    /// The moves that collecting it takes, where play may be able to loop.
    pub pace: Option<u32>,
}

pub(crate) struct Folder {
    root: PathBuf,
    /// That of this game.
    path: PathBuf,
    pub(super) reader: Arc<Reader>,
    disk: Disk,
    announce: Box<dyn Fn(&str) + Send + Sync>,
    /// Once they have been read.
    tables: Mutex<Option<Arc<Tables>>>,
    surveyor: Mutex<Surveyor>,
}

#[derive(Clone, Default)]
struct Tables {
    /// By name. Some may be unfinished.
    listings: BTreeMap<String, Arc<Listing>>,
    sectors: Option<Arc<Sectors>>,
}

impl Folder {
    /// Nothing is read until it is needed, and nothing is written until something is solved.
    pub fn new(
        root: &Path,
        fingerprint: &[u8; 32],
        layout: Layout,
        budget: &Budget,
        announce: Box<dyn Fn(&str) + Send + Sync>,
    ) -> Self {
        let path = root.join(format!("game-{}", hex(&fingerprint[..16])));
        let reader = Arc::new(Reader::new(layout, budget));
        let (disk, tables, surveyor) = Default::default();
        Self { root: root.into(), path, reader, disk, announce, tables, surveyor }
    }

    /// The same on a disk that is full after so many writes.
    #[cfg(test)]
    pub fn failing_after(self, writes: i64) -> Self {
        Self { disk: Disk { writes_left: Some(Arc::new(writes.into())) }, ..self }
    }

    /// From now on, new listings are spread over these processes.
    pub fn share_with(&self, peers: Arc<dyn Peers>) {
        self.reader.cluster.get_or_init(|| Cluster::new(peers));
        *locked(&self.tables) = None;
    }

    pub fn is_spread(&self) -> bool {
        self.reader.cluster().is_some_and(|cluster| !cluster.peers.is_alone())
    }

    fn is_servant(&self) -> bool {
        self.reader.cluster().is_some_and(|cluster| cluster.peers.own() > 0)
    }

    /// The format that the folder says it has, if it says so.
    fn format(&self) -> Result<Option<u32>> {
        let path = self.root.join(MARKER.0);
        if self.root.is_file() {
            return Err(Error::input(format!("`{}` is a file, and tables need a folder", self.root.display())));
        }
        let mut text = Vec::new();
        match input::open(&path).and_then(|mut file| file.read_to_end(&mut text)) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|cause| unreadable(&path, &cause))?,
        };
        let line = str::from_utf8(&text).ok().and_then(|text| text.strip_prefix(MARKER.1)?.split_once('\n'));
        let version = line.and_then(|(version, rest)| {
            version.parse().ok().filter(|&version| version > VERSION || version > 0 && rest.is_empty())
        });
        version.map(Some).ok_or_else(|| super::format::damaged(&path, "it does not give the format of the folder"))
    }

    fn check_format(&self) -> Result<bool> {
        self.format()?.map_or(Ok(false), |version| check_version(&self.root, version).map(|()| true))
    }

    fn names(&self) -> Result<Vec<String>> {
        let is_listing = |name: &str| {
            name.strip_prefix(LISTING).is_some_and(|rest| {
                rest == "all" || rest.len() == 32 && rest.bytes().all(|byte| byte.is_ascii_hexdigit())
            })
        };
        Ok(names_in(&self.path)?.into_iter().filter(|name| name == SECTORS || is_listing(name)).collect())
    }

    fn say_missing(&self, path: &Path) {
        (self.announce)(&format!("`{}` is missing, and will be made again when it is needed", path.display()));
    }

    fn tables(&self) -> Result<Arc<Tables>> {
        let mut known = locked(&self.tables);
        if let Some(tables) = &*known {
            return Ok(Arc::clone(tables));
        }
        let is_marked = self.check_format()?;
        let mut tables = Tables::default();
        for name in self.names()? {
            if !is_marked {
                self.say_missing(&self.root.join(MARKER.0));
            }
            if name == SECTORS {
                tables.sectors = self.open_sectors()?.map(Arc::new);
            } else if let Some(listing) = self.open_listing(&self.path.join(&name))? {
                tables.listings.insert(name, Arc::new(if self.is_servant() { listing } else { listing.agreed()? }));
            }
        }
        Ok(Arc::clone(known.insert(Arc::new(tables))))
    }

    fn open_listing(&self, folder: &Path) -> Result<Option<Listing>> {
        Listing::open(&self.reader, folder, &|path| self.say_missing(path))
    }

    fn open_sectors(&self) -> Result<Option<Sectors>> {
        Sectors::open(&self.reader, &self.path.join(SECTORS), &|path| self.say_missing(path))
    }

    fn keep(&self, change: impl FnOnce(&mut Tables)) -> Result<()> {
        self.tables()?;
        locked(&self.tables).as_mut().map(Arc::make_mut).map(change);
        Ok(())
    }

    fn keep_listing(&self, listing: Listing) -> Result<Arc<Listing>> {
        let name = listing.name();
        let listing = Arc::new(listing);
        self.keep(|tables| drop(tables.listings.insert(name, Arc::clone(&listing))))?;
        Ok(listing)
    }

    /// Whether it has no results that are quick to ask for.
    pub fn is_empty(&self) -> Result<bool> {
        let tables = self.tables()?;
        Ok(tables.sectors.is_none()
            && !tables.listings.values().any(|listing| listing.is_labelled() && !listing.is_spread()))
    }

    /// The bytes that may yet be written, if every process has as many as this one.
    pub fn room(&self) -> f64 {
        let folders = self.root.ancestors().chain([Path::new(".")]);
        folders.into_iter().find_map(|folder| fs4::available_space(folder).ok()).map_or(f64::INFINITY, |bytes| {
            bytes as f64 * self.reader.cluster().map_or(1, |cluster| cluster.peers.count()) as f64
        })
    }

    pub fn verdict(&self, position: &Position) -> Result<Option<Verdict>> {
        let tables = self.tables()?;
        let mut merit = tables.sectors.as_ref().map_or(Ok(None), |sectors| sectors.merit(position))?;
        for listing in tables.listings.values().filter(|listing| listing.has(Kind::Outcomes)) {
            if merit.is_none() {
                merit = listing.merit(position)?;
            }
        }
        Ok(merit.map(crate::solve::Merit::verdict))
    }

    /// Quicker than the verdict, where very many are asked for.
    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        let tables = self.tables()?;
        match tables.sectors.as_ref().map_or(Ok(None), |sectors| sectors.outcome(position))? {
            None if !tables.listings.is_empty() => Ok(self.verdict(position)?.map(Verdict::outcome)),
            outcome => Ok(outcome),
        }
    }

    pub fn margin(&self, position: &Position) -> Result<Option<Margin>> {
        for listing in self.tables()?.listings.values().filter(|listing| listing.has(Kind::Margins)) {
            if let Some(margin) = listing.margin(position)? {
                return Ok(Some(margin));
            }
        }
        Ok(None)
    }

    /// The pace of a position that follows `root`, by a table that has paces and holds both.
    pub fn pace(&self, root: &Position, position: &Position) -> Result<Option<u32>> {
        for listing in self.tables()?.listings.values().filter(|listing| listing.has(Kind::Margins)) {
            if listing.margin(root)?.is_some() {
                return Ok(listing.margin(position)?.and_then(|margin| margin.pace));
            }
        }
        Ok(None)
    }

    /// A listing that holds the position, with or without its labels.
    pub fn holder(&self, position: &Position) -> Result<Option<Arc<Listing>>> {
        for listing in self.tables()?.listings.values() {
            if listing.holds(position)? {
                return Ok(Some(Arc::clone(listing)));
            }
        }
        Ok(None)
    }

    fn name(&self, source: Source) -> String {
        let Source::Starts(starts) = source else { return format!("{LISTING}all") };
        let keys = self.reader.layout.keys(starts.iter().collect::<std::collections::BTreeSet<_>>());
        let bytes: Vec<u8> = keys.iter().flat_map(|word| word.to_le_bytes()).collect();
        format!("{LISTING}{}", hex(&Sha256::digest(bytes)[..16]))
    }

    /// The listing from there, if it has all its positions.
    pub fn listed(&self, source: Source) -> Result<Option<Arc<Listing>>> {
        Ok(self.tables()?.listings.get(&self.name(source)).filter(|listing| listing.is_listed()).cloned())
    }

    pub(super) fn named(&self, name: &str) -> Result<Option<Arc<Listing>>> {
        Ok(self.tables()?.listings.get(name).cloned())
    }

    pub fn is_begun(&self, source: Source) -> Result<bool> {
        Ok(self.tables()?.listings.contains_key(&self.name(source)))
    }

    pub fn has_sectors(&self) -> Result<bool> {
        Ok(self.tables()?.sectors.is_some())
    }

    /// Lists the positions of a scheme that sets out from there, going on from whatever is saved.
    pub fn list(&self, source: Source, scheme: &Scheme) -> Result<Arc<Listing>, Stop> {
        let name = self.name(source);
        let folder = self.path.join(&name);
        let is_spread = self.is_servant() || self.named(&name)?.map_or(self.is_spread(), |begun| begun.is_spread());
        let starts = if let Source::Starts(starts) = source { Some(self.reader.layout.keys(starts)) } else { None };
        let list = |job: &Job| match self.open_listing(&folder)? {
            Some(listing) if listing.is_listed() && !is_spread => Ok(listing),
            begun => {
                let shares =
                    begun.as_ref().filter(|_| !is_spread).map_or(Ok(job.peers.count()), Listing::count_shares)?;
                let list = |job: &Job| Listing::list(&self.reader, job, &folder, scheme, begun.as_ref());
                Ok::<_, Stop>(job.in_shares(shares, &list)?.swap_remove(0))
            }
        };
        Ok(self.keep_listing(self.writing(
            &folder,
            &scheme.machine,
            is_spread.then_some(Order::List(starts)),
            &list,
        )?)?)
    }

    /// The same listing, with labels of this kind.
    pub fn label(&self, listing: &Arc<Listing>, kind: Kind, machine: &Machine) -> Result<Arc<Listing>> {
        if listing.has(kind) { Ok(Arc::clone(listing)) } else { self.label_named(&listing.name(), kind, machine) }
    }

    pub(super) fn label_named(&self, name: &str, kind: Kind, machine: &Machine) -> Result<Arc<Listing>> {
        let folder = self.path.join(name);
        let gone = || {
            Error::input(format!("files have just gone from `{}`", folder.display())).advise("run the command again")
        };
        let known = self.named(name)?.ok_or_else(gone)?;
        let label = |job: &Job| match self.open_listing(&folder)?.filter(Listing::is_listed).ok_or_else(gone)? {
            listing if listing.has(kind) && !known.is_spread() => Ok(listing),
            listing => {
                job.in_shares(listing.count_shares()?, &|job| listing.label(job, kind))?;
                listing.having(job, kind)
            }
        };
        let listing =
            self.writing(&folder, machine, known.is_spread().then(|| Order::Label(name.into(), kind)), &label)?;
        self.keep_listing(if self.is_servant() { listing } else { listing.agreed()? })
    }

    /// The sectors that would have to be solved for the sake of a position, where they suit it.
    pub fn floor(&self, machine: &Machine, position: &Position, may_use_symmetry: bool) -> Result<Option<Floor>> {
        let tables = self.tables()?;
        let mut surveyor = std::mem::take(&mut *locked(&self.surveyor));
        let floor = surveyor.floor(&self.reader, tables.sectors.as_deref(), machine, position, may_use_symmetry);
        *locked(&self.surveyor) = surveyor;
        floor
    }

    /// Some are left unsolved if the rules fail somewhere in them.
    pub fn solve_floor(&self, floor: &Floor, machine: &Machine) -> Result<()> {
        let folder = self.path.join(SECTORS);
        let solve = |job: &Job| {
            Sectors::solve(&self.reader, job, &folder, self.open_sectors()?, floor, &mut locked(&self.surveyor))
        };
        let sectors = self.writing(&folder, machine, None, &solve)?;
        self.keep(|tables| tables.sectors = Some(Arc::new(sectors)))
    }

    /// Does work in the folder of a table, as the only writer of this game's tables. With an order, the other processes join in.
    fn writing<T: Send, E: From<Error> + Send>(
        &self,
        folder: &Path,
        machine: &Machine,
        order: Option<Order>,
        work: &(dyn Fn(&Job) -> Result<T, E> + Sync),
    ) -> Result<T, E> {
        let cluster = self.reader.cluster().zip(order);
        let peers = cluster.as_ref().map_or(&Alone as &dyn Peers, |(cluster, _)| &*cluster.peers);
        let _turn = cluster.map(|(cluster, order)| cluster.order(order)).transpose()?;
        let _lock = self.prepare(folder)?;
        let mut result = None;
        apart(&mut || result = Some(work(&Job::new(machine, &self.reader.budget, &self.disk, peers))))?;
        result.expect("the work has been done")
    }

    /// Gives the lock, which the system takes back however the process ends.
    fn prepare(&self, folder: &Path) -> Result<File> {
        let is_marked = self.check_format()?;
        self.disk.make_folder(folder)?;
        let path = self.path.join("lock");
        let lock = self.disk.lock_file(&path)?;
        while let Err(cause) = lock.try_lock() {
            if let TryLockError::Error(cause) = cause {
                return Err(Error::input(format!("cannot lock `{}`: {cause}", path.display())));
            }
            // The other may be waiting for this one.
            if self.is_spread() {
                return Err(Error::input(format!("another process is writing to `{}`", self.path.display()))
                    .advise("give each process a folder of its own"));
            }
            (self.announce)(&format!("waiting for another run, which is writing to `{}`", self.path.display()));
            self.reader.budget.check()?;
            std::thread::sleep(LOCK_POLL);
        }
        self.disk.remove_drafts(folder)?;
        if !is_marked {
            self.disk.put(folder, &self.root.join(MARKER.0), format!("{}{VERSION}\n", MARKER.1).as_bytes())?;
        }
        self.reader.forget();
        Ok(lock)
    }

    /// Checks every table of the game. A listing from `starts` also has to hold them.
    pub fn audit(&self, machine: &Machine, starts: &[Position]) -> Result<Audit> {
        let mut audit = Audit { is_finished: true, ..Audit::default() };
        let format = audit.note(self.format())?;
        format.flatten().map_or(Ok(()), |version| check_version(&self.root, version))?;
        let missing = Mutex::new(Vec::from_iter((format == Some(None)).then(|| self.root.join(MARKER.0))));
        let note = |path: &Path| locked(&missing).push(path.into());
        let job = Job::new(machine, &self.reader.budget, &self.disk, &Alone);
        for name in self.names()? {
            let folder = self.path.join(&name);
            let troubles = audit.faults.len() + locked(&missing).len();
            let is_there = if name == SECTORS {
                let sectors = audit.note(Sectors::open(&self.reader, &folder, &note))?.flatten();
                sectors.map(|sectors| sectors.check(&job, &mut audit)).transpose()?
            } else {
                let starts = if name == self.name(Source::Starts(starts)) { starts } else { &[] };
                let listing = audit.note(Listing::open(&self.reader, &folder, &note))?.flatten();
                listing.map(|listing| listing.check(&job, starts, &mut audit)).transpose()?
            };
            audit.tables += usize::from(is_there.is_some() || audit.faults.len() + locked(&missing).len() > troubles);
        }
        for path in locked(&missing).drain(..) {
            audit.note(Err::<(), _>(unreadable(&path, &std::io::ErrorKind::NotFound.into())))?;
        }
        Ok(audit)
    }
}
