//! Saved tables against the definitions, with pages of a few positions and a few kilobytes of memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::plain::{Listing, Plain};
use super::{bundled, every_valid, stages, written};
use crate::backend::{Kernels, Machine, Stop, Tuning};
use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::game::Game;
use crate::ground::{Compilable, Position, Referee};
use crate::rules::random::{Recipe, rule_file};
use crate::space::{Limits, Scheme, Starts};
use crate::tables::{Floor, Folder, Kind, Source, StandIn};

/// Three men each on a ring with two chords. They are placed, and then slide and take.
const MORRIS: &str = "players X, O
    board cycle(8) + graph { 0 - 4, 2 - 6 }
    state cell[sites]: [empty, X, O] = empty
    state hand[players]: 0..3 = 3
    let of(p) = [s for s in sites if cell[s] == p]
    move place(to in of(empty)) { require hand[mover] > 0; hand[mover] -= 1; cell[to] = mover }
    move slide(from in of(mover), to in neighbours(from)) {
      require hand[mover] == 0 and cell[to] == empty
      cell[from] = empty
      cell[to] = mover
      if any(cell[s] == mover for s in neighbours(to)) and len(neighbours(to)) == 3 {
        choose victim in of(opponent)
        cell[victim] = empty
      }
    }
    lose when len(of(mover)) + hand[mover] < 2";

/// By turns: un-moves with everything on disk, stored moves, stages with roomier pages, and the evaluator.
fn machine(game: &Game, way: usize) -> Arc<Machine> {
    let roomy = Tuning { batch: 64, table_page: 128, table_memory: 1 << 20, ..Tuning::TINY };
    let tuning = [Tuning::TINY, Tuning { invert_from: usize::MAX, ..Tuning::TINY }, roomy, roomy][way % 4];
    let flat =
        |kernels| game.ground().unwrap().map(|ground| Machine::compiled(Compilable::Flat(ground), kernels).unwrap());
    let machine = match way % 4 {
        0 => flat(Kernels::Vector),
        1 => flat(Kernels::Portable),
        2 => stages::cut_everywhere(game),
        _ => None,
    };
    Arc::new(machine.unwrap_or_else(|| Machine::slow(game.shared_rules())).tuned(tuning))
}

fn folder(root: &Path, machine: &Machine) -> Folder {
    Folder::new(root, &[0; 32], machine.layout.clone(), &Budget::new(Some(1 << 40)), Box::new(|_| {}))
}

fn scheme(game: &Game, machine: &Arc<Machine>, all: bool) -> Scheme {
    let starts = if all { Starts::All } else { Starts::These(game.starts().to_vec()) };
    Scheme::plain(machine, &starts, &Limits { budget: Budget::default(), symmetry: true, has_disk: true })
        .unwrap()
        .prepared(&starts, true)
        .unwrap()
}

/// Lists and labels all that follows the starts, or every assignment.
fn save(game: &Game, folder: &Folder, scheme: &Scheme, all: bool) -> Result<Arc<crate::tables::Listing>, Stop> {
    let source = if all { Source::All } else { Source::Starts(game.starts()) };
    let listing = folder.label(&folder.list(source, scheme)?, Kind::Outcomes, &scheme.machine)?;
    Ok(if game.is_puzzle() { listing } else { folder.label(&listing, Kind::Margins, &scheme.machine)? })
}

fn plain(game: &Game, roots: &[Position]) -> Plain {
    let Listing::Sound(plain) = Plain::list(game.rules(), roots, 20_000) else { panic!("it is small and sound") };
    plain
}

#[track_caller]
fn assert_verdicts(folder: &Folder, plain: &Plain) {
    for (position, verdict) in plain.positions.iter().zip(plain.verdicts()) {
        assert_eq!(folder.verdict(position).unwrap(), Some(verdict), "at {position:?}");
        assert_eq!(folder.outcome(position).unwrap(), Some(verdict.outcome()), "at {position:?}");
    }
}

#[track_caller]
fn assert_sound(folder: &Folder, machine: &Machine) {
    let faults = folder.audit(machine, &[]).unwrap().faults;
    assert!(faults.is_empty(), "{}", faults[0]);
}

/// The same by threads that stand in for processes, each with a folder of its own. Their files then go to `root`.
fn save_in_shares(
    game: &Game,
    root: &Path,
    scheme: &Scheme,
    all: bool,
    shares: usize,
) -> Result<Arc<crate::tables::Listing>, Stop> {
    let machine = &scheme.machine;
    let apart = TempDir::new().unwrap();
    let mut folders = StandIn::team(shares).into_iter().enumerate().map(|(share, peers)| {
        let folder = folder(&apart.path().join(share.to_string()), machine);
        folder.share_with(Arc::new(peers));
        folder
    });
    let first = folders.next().unwrap();
    let histogram = std::thread::scope(|scope| {
        folders.for_each(|folder| drop(scope.spawn(move || folder.serve(machine).unwrap())));
        let histogram = save(game, &first, scheme, all).map(|listing| listing.histogram().unwrap());
        first.dismiss().unwrap();
        drop(first);
        histogram
    })?;
    for (path, bytes) in files(apart.path()) {
        let copy = root.join(path.strip_prefix(apart.path()).unwrap().iter().skip(1).collect::<PathBuf>());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::write(copy, bytes).unwrap();
    }
    let source = if all { Source::All } else { Source::Starts(game.starts()) };
    let listing = folder(root, machine).listed(source)?.unwrap();
    assert_eq!(listing.histogram()?, histogram);
    Ok(listing)
}

/// Says whether the game was small enough to compare.
fn listing_agrees(game: &Game, all: bool, way: usize, shares: usize, most: usize) -> bool {
    let roots = if all { every_valid(game.rules()) } else { game.starts().to_vec() };
    let plain = match Plain::list(game.rules(), &roots, most) {
        Listing::TooLarge => return false,
        Listing::Faulty => None,
        Listing::Sound(plain) => Some(plain),
    };
    let (root, machine) = (TempDir::new().unwrap(), machine(game, way));
    let scheme = scheme(game, &machine, all);
    let saved = match shares {
        1 => save(game, &folder(root.path(), &machine), &scheme, all),
        _ => save_in_shares(game, root.path(), &scheme, all, shares),
    };
    let (listing, plain) = match (saved, plain) {
        (Ok(listing), Some(plain)) => (listing, plain),
        (Err(Stop::Fault(_)), None) => return true,
        (listing, _) => panic!("only one side found a fault: {:?}", listing.err()),
    };
    let counts = listing.counts();
    let moves = plain.options.iter().map(Vec::len);
    let expected = [plain.positions.len(), moves.clone().sum(), moves.filter(|&moves| moves == 0).count()];
    assert_eq!([counts.positions, counts.moves, counts.ended], expected.map(|count| count as u64));
    let folder = folder(root.path(), &machine);
    assert_verdicts(&folder, &plain);
    let restored = (shares == 1).then(|| listing.outcomes(&Arc::new(listing.space(&machine).unwrap())).unwrap());
    let (mut histogram, mut firsts) = (BTreeMap::new(), BTreeMap::new());
    for (position, verdict) in plain.positions.iter().zip(plain.verdicts()) {
        assert!(restored.as_ref().is_none_or(|restored| restored.verdict(position) == Some(verdict)));
        *histogram.entry(verdict).or_insert(0) += 1;
        firsts.entry(verdict).or_insert(position);
    }
    assert_eq!(listing.histogram().unwrap(), histogram);
    for (verdict, first) in firsts.into_iter().take(3) {
        assert_eq!(listing.first_with(verdict).unwrap().as_ref(), Some(first));
    }
    if !game.is_puzzle() {
        let margins = plain.positions.iter().map(|at| folder.margin(at).unwrap().unwrap().score);
        assert_eq!(margins.collect::<Vec<_>>(), plain.margins());
    }
    assert_sound(&folder, &machine);
    true
}

#[test]
fn listings_of_random_rule_files() {
    let mut compared = 0;
    for seed in 0..80 {
        let text = rule_file(seed, Recipe { faults: seed % 5 == 0, ..Recipe::default() });
        println!("# seed {seed}\n{text}");
        let Some(game) = written(&text) else { continue };
        let all = seed % 3 == 0 && game.rules().domain_sizes().into_iter().map(f64::from).product::<f64>() < 400.0;
        compared += usize::from(listing_agrees(&game, all, seed as usize, [1, 1, 1, 2, 3][seed as usize % 7 % 5], 600));
    }
    assert!(compared >= 40, "only {compared} were compared");
}

#[test]
fn listings_with_symmetry_loops_scores_long_keys_and_a_wrong_guess() {
    let ring = |sites: usize| {
        format!(
            "players X, O board cycle({sites}) state cell[sites]: [empty, X, O] = empty
             start {{ cell[@0] = X; cell[@5] = O }}
             move step(from in sites, to in neighbours(from)) {{
               require cell[from] == mover
               cell[from] = empty
               cell[to] = mover
             }}
             forbid step when to == @9 or to == @30"
        )
    };
    let back = "players impartial state n: 0..400 = 0
                move on(by in 1..2) { require n + by <= 400; n += by }
                move back { require n == 398; n = 390 }";
    let games = [MORRIS, &ring(33), &ring(66), back].map(|text| written(text).unwrap());
    let others = [
        bundled(
            "connect-four",
            &[],
            &["columns=3", "rows=3"],
            &["lose when cell[@b2] == opponent and cell[@b3] == mover"],
        ),
        bundled("kalah", &[], &["pits=2"], &[]),
        bundled("mu-torere", &[], &[], &[]),
        bundled("sliding-puzzle", &[], &[], &[]),
    ];
    for ((nth, game), way) in games.iter().chain(&others).enumerate().flat_map(|game| [(game, 0), (game, 1)]) {
        assert!(listing_agrees(game, false, way, 1 + (nth + way) % 2 * 2, 20_000));
    }
}

fn solve_floor(game: &Game, folder: &Folder, machine: &Machine, is_special: bool) -> Result<()> {
    let sampling = machine_for_sampling(game);
    let mut floor = folder.floor(&sampling, game.start(), true)?.expect("play comes to loops, and fills their sectors");
    floor.flat = game.ground()?.filter(|_| is_special);
    folder.solve_floor(&floor, machine)
}

fn machine_for_sampling(game: &Game) -> Machine {
    let rules = game.compilable().unwrap().unwrap().clone();
    Machine::compiled(rules, Kernels::Vector).unwrap().tuned(Tuning { table_page: 2, sector_sample: 8, ..Tuning::FAST })
}

/// The sample of each sector is so small that it misses moves, which solving then has to find.
#[test]
fn sectors_hold_every_position_of_their_class() {
    let ring = "players impartial board cycle(9) state cell[sites]: 0..2 = 0
                start { cell[@0] = 1; cell[@1] = 1; cell[@4] = 2; cell[@6] = 2 }
                move swap(a in sites, b in neighbours(a)) { 
                  require cell[a] > cell[b]; let held = cell[a]; cell[a] = cell[b]; cell[b] = held
                }
                lose when any(cell[s] == 2 and all(cell[t] == 1 for t in neighbours(s)) for s in sites)";
    let games = [
        written(MORRIS).unwrap(),
        written(ring).unwrap(),
        bundled("mu-torere", &[], &[], &[]),
        bundled("sliding-puzzle", &[], &[], &[]),
    ];
    for game in &games {
        let is_in_hand = |position: &Position| position.slots.len() == 10 && position.slots[8..] != [0, 0];
        let reached = plain(game, game.starts()).positions;
        let mut known: Option<(Vec<Position>, _)> = None;
        for way in [0, 1, 4, 6] {
            let (root, machine) = (TempDir::new().unwrap(), machine(game, way));
            println!("{} in way {way}", game.notation(game.start()));
            solve_floor(game, &folder(root.path(), &machine), &machine, way >= 4).unwrap();
            let folder = folder(root.path(), &machine);
            let mut solved = every_valid_with_empty_hands(game);
            solved.retain(|position| !is_in_hand(position) && folder.verdict(position).unwrap().is_some());
            known.take_if(|(earlier, _)| *earlier != solved);
            assert_verdicts(&folder, &known.get_or_insert_with(|| (solved.clone(), plain(game, &solved))).1);
            let audit = folder.audit(&machine, &[]).unwrap();
            assert_eq!((audit.faults.len(), audit.results), (0, solved.len() as u64));
            assert!(reached.iter().all(|position| is_in_hand(position) || solved.binary_search(position).is_ok()));
        }
    }
}

/// In order. Of [`MORRIS`] it leaves out those with men in hand.
fn every_valid_with_empty_hands(game: &Game) -> Vec<Position> {
    let mut sizes = game.rules().domain_sizes();
    sizes.iter_mut().skip(8).filter(|size| **size == 4).for_each(|size| *size = 1);
    let extend = |all: Vec<Vec<u32>>, size| {
        all.iter().flat_map(|first| (0..size).map(move |code| [&first[..], &[code]].concat())).collect()
    };
    let slots = sizes.into_iter().fold(vec![Vec::new()], extend);
    slots
        .iter()
        .flat_map(|slots| (0..game.play().movers()).map(|mover| Position { slots: slots.clone(), mover }))
        .collect()
}

fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in std::fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(self::files(&path));
        } else {
            files.insert(path.clone(), std::fs::read(path).unwrap());
        }
    }
    files
}

/// Two layers with loops and scores, and sectors. Cells and runs both go to disk.
struct Sample {
    game: Game,
    machine: Arc<Machine>,
    plain: Plain,
    scheme: Scheme,
    floor: Floor,
}

impl Sample {
    fn new() -> Self {
        let text = "players X, O board cycle(5) state cell[sites]: [empty, X, O] = empty
            start { cell[@0] = X; cell[@1] = X; cell[@3] = O }
            move step(from in sites, to in neighbours(from)) {
              require cell[from] == mover and cell[to] != mover
              cell[from] = empty
              cell[to] = mover
            }
            score -count(cell[s] == opponent for s in sites) when all(cell[s] != mover for s in sites)";
        let game = written(text).unwrap();
        let tuning = Tuning { table_page: 4, table_memory: 1024, sector_sample: 64, invert_from: 6, ..Tuning::FAST };
        let machine = Machine::compiled(game.compilable().unwrap().unwrap().clone(), Kernels::Vector).unwrap();
        let machine = Arc::new(machine.tuned(tuning));
        let floor =
            folder(TempDir::new().unwrap().path(), &machine).floor(&machine, game.start(), true).unwrap().unwrap();
        Self { plain: plain(&game, game.starts()), scheme: scheme(&game, &machine, false), floor, machine, game }
    }

    fn save(&self, folder: &Folder) -> Result<()> {
        save(&self.game, folder, &self.scheme, false).map_err(|stop| self.game.explain(stop))?;
        folder.solve_floor(&self.floor, &self.machine)
    }

    fn saved(&self) -> (TempDir, BTreeMap<PathBuf, Vec<u8>>) {
        let root = TempDir::new().unwrap();
        self.save(&folder(root.path(), &self.machine)).unwrap();
        let files = files(root.path());
        (root, files)
    }
}

#[test]
fn a_run_that_fails_at_any_write_goes_on_to_the_same_files() {
    let sample = Sample::new();
    let (root, whole) = sample.saved();
    let open = || folder(root.path(), &sample.machine);
    assert_verdicts(&open(), &sample.plain);
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for writes in 0.. {
        std::fs::remove_dir_all(root.path()).unwrap();
        let Err(error) = alone.install(|| sample.save(&open().failing_after(writes))) else {
            assert!(writes > 100, "only {writes} writes were tried");
            break;
        };
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("cannot write"), "{error}");
        let left = if root.path().exists() { files(root.path()) } else { BTreeMap::new() };
        let steps = left.iter().filter(|(path, _)| path.extension().is_some());
        // While a file is open, no new one can be taken for it.
        let handles: Vec<_> = steps.map(|(path, _)| (path, same_file::Handle::from_path(path).unwrap())).collect();
        if !handles.is_empty() {
            assert_sound(&open(), &sample.machine);
        }
        sample.save(&open()).unwrap();
        assert!(files(root.path()) == whole, "after {writes} writes");
        for (path, handle) in handles {
            assert_eq!(handle, same_file::Handle::from_path(path).unwrap(), "a finished step was done again");
        }
    }
}

#[test]
fn a_file_that_is_altered_cut_or_lost_is_named_and_never_believed() {
    let sample = Sample::new();
    let (root, whole) = sample.saved();
    let open = || folder(root.path(), &sample.machine);
    let verdicts = sample.plain.verdicts();
    for (path, bytes) in whole.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        let names = |error: &crate::error::Error| error.to_string().contains(&path.display().to_string());
        let altered = (0..bytes.len())
            .step_by(bytes.len() / 24 + 1)
            .map(|at| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat());
        let cut = [0, 11, bytes.len() / 2, bytes.len() - 1].map(|len| bytes[..len].to_vec());
        let others = whole.iter().filter(|(other, _)| *other != path && other.extension() == path.extension()).take(2);
        for damaged in altered.chain(cut).chain(others.map(|(_, bytes)| bytes.clone())).map(Some).chain([None]) {
            damaged.as_ref().map_or_else(|| std::fs::remove_file(path), |bytes| std::fs::write(path, bytes)).unwrap();
            let folder = open();
            assert!(folder.audit(&sample.machine, &[]).unwrap().faults.iter().any(names), "{path:?}");
            for (position, &verdict) in sample.plain.positions.iter().zip(&verdicts).step_by(5) {
                match folder.verdict(position) {
                    Ok(read) => assert!(read.is_none_or(|read| read == verdict)),
                    Err(error) => assert!(names(&error), "{error}"),
                }
            }
        }
        sample.save(&open()).unwrap();
        assert!(files(root.path()) == whole, "{path:?} was not made again");
    }
}

/// The checksums hold here, so only the rules can tell.
#[test]
fn tables_of_other_rules_fail_the_audit() {
    let sample = Sample::new();
    let (root, _) = sample.saved();
    let original = "players X, O board cycle(5) state cell[sites]: [empty, X, O] = empty
        move step(from in sites, to in neighbours(from)) {
          require cell[from] == mover and cell[to] != mover
          cell[from] = empty
          cell[to] = mover
        }";
    for (end, kinds) in [
        (
            "score count(cell[s] == opponent for s in sites) when all(cell[s] != mover for s in sites)",
            &["outcomes", "margins"][..],
        ),
        ("lose when all(cell[s] != mover for s in sites)", &["margins"]),
        ("lose when all(cell[s] != mover for s in sites) or cell[@2] == mover", &["manifest"]),
    ] {
        let other = written(&format!("{original}\n{end}")).unwrap();
        let machine = other.machine().unwrap();
        let faults = folder(root.path(), machine).audit(machine, &[]).unwrap().faults;
        assert!(
            kinds.iter().all(|kind| faults.iter().any(|fault| fault.to_string().contains(kind))),
            "{end}: {faults:?}"
        );
    }
}
