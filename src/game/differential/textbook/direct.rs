//! Searches written for one game each, where the evaluator would take minutes.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::confirm;
use crate::budget::Budget;
use crate::cgt::Form;
use crate::graph::{Edge, Graph};
use crate::rules::{Rules, front};

struct Solved {
    /// For each position, the start first: whether the mover wins, unless it is drawn.
    wins: Vec<Option<bool>>,
    moves: usize,
}

impl Solved {
    /// `end` says whether the mover has won, if play is over. A player with no move loses.
    fn from<P: Copy + Eq + Hash, I: Iterator<Item = P>>(
        start: P,
        end: impl Fn(P) -> Option<bool>,
        moves: impl Fn(P) -> I,
    ) -> Self {
        let mut met = IndexSet::<P, FxBuildHasher>::from_iter([start]);
        let mut options: Vec<Vec<u32>> = Vec::new();
        let mut wins = Vec::new();
        while let Some(&position) = met.get_index(options.len()) {
            let end = end(position);
            let next = moves(position).take_while(|_| end.is_none());
            options.push(next.map(|next| met.insert_full(next).0 as u32).collect());
            wins.push(end);
        }
        let mut open: Vec<usize> = (0..wins.len()).rev().collect();
        loop {
            let before = open.len();
            open.retain(|&place| {
                let mut next = options[place].iter().map(|&next| wins[next as usize]);
                let is_won = next.clone().any(|next| next == Some(false));
                let is_settled = is_won || next.all(|next| next == Some(true));
                wins[place] = wins[place].or(is_settled.then_some(is_won));
                wins[place].is_none()
            });
            if open.len() == before {
                return Self { wins, moves: options.iter().map(Vec::len).sum() };
            }
        }
    }

    fn outcome(&self) -> &'static str {
        self.wins[0].map_or("drawn", |wins| if wins { "won" } else { "lost" })
    }
}

#[track_caller]
fn assert_claims(game: &str, claim: &str) {
    let line = format!("\nexpect {claim}\n");
    assert!(front::bundled().any(|(name, text)| name == game && text.contains(&line)), "{claim}");
}

/// The mover's stones and the other player's, a bit for each square row by row, and whether O is the mover.
type Dao = (u16, u16, bool);

/// `fours` are the winning patterns.
fn dao_end((own, other, _): Dao, fours: &[u16]) -> Option<bool> {
    let corners = [(0x0001, 0x0032), (0x0008, 0x00C4), (0x1000, 0x2300), (0x8000, 0x4C00)];
    let is_cornered = corners.iter().any(|&(corner, around)| own & corner != 0 && other & around == around);
    if fours.contains(&other) { Some(false) } else { is_cornered.then_some(true) }
}

fn dao_options((own, other, turn): Dao) -> impl Iterator<Item = Dao> {
    let is_free =
        move |x: i32, y: i32| (0..4).contains(&x) && (0..4).contains(&y) && (own | other) >> (4 * y + x) & 1 == 0;
    (0..16).filter(move |from| own >> from & 1 == 1).flat_map(move |from: i32| {
        [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)].into_iter().filter_map(
            move |(dx, dy)| {
                let steps = (1..4).take_while(|n| is_free(from % 4 + n * dx, from / 4 + n * dy)).last()?;
                Some((other, own ^ 1 << from ^ 1 << (from + steps * (4 * dy + dx)), !turn))
            },
        )
    })
}

#[test]
#[ignore = "takes twenty seconds"]
fn dao() {
    let lines = (0..4).flat_map(|i| [0x000F << (4 * i), 0x1111 << i]);
    let squares = (0..9).map(|i| 0x0033 << (i / 3 * 4 + i % 3));
    let fours: Vec<u16> = lines.chain(squares).chain([0x9009]).collect();
    let solved = Solved::from((0x1248, 0x8421, false), |at| dao_end(at, &fours), dao_options);
    let positions = solved.wins.len();
    assert_claims(
        "dao",
        &format!("positions == {positions} and moves == {} and outcome == {}", solved.moves, solved.outcome()),
    );
}

/// The mover's L, the other L and the coins, a bit for each square row by row, and whether O is the mover.
type LGame = (u16, u16, u16, bool);

#[test]
fn l_game() {
    let bits = |squares: u16| (0..16).map(|i| 1u16 << i).filter(move |bit| squares & bit != 0);
    let square = |x: i32, y: i32| ((0..4).contains(&x) && (0..4).contains(&y)).then(|| 1u16 << (4 * y + x));
    let mut ells: Vec<u16> = Vec::new();
    for (x, y) in (0..16).map(|i| (i % 4, i / 4)) {
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let stem = [0, 1, 2].map(|n| square(x + n * dx, y + n * dy));
            let feet = [square(x + dy, y + dx), square(x - dy, y - dx)];
            ells.extend(feet.into_iter().filter_map(|foot| stem.into_iter().chain([foot]).sum::<Option<u16>>()));
        }
    }
    let options = |(own, other, coins, turn): LGame| {
        let places = ells.iter().filter(move |&&ell| ell != own && ell & (other | coins) == 0);
        places.flat_map(move |&ell| {
            let pushed =
                bits(coins).flat_map(move |from| bits(!(ell | other | coins)).map(move |to| coins ^ from ^ to));
            pushed.chain([coins]).map(move |coins| (other, ell, coins, !turn))
        })
    };
    let solved = Solved::from((0x0446, 0x6220, 0x8001, false), |_| None, options);
    let won = solved.wins.iter().filter(|&&wins| wins == Some(true)).count();
    let start = format!("moves == {} and outcome == {}", solved.moves, solved.outcome());
    assert_claims("l-game", &format!("{start} and count(outcome == won for each position) == {won}"));
}

/// A player takes an edge that is not of the other's colour, with both its ends. Connected parts are played apart, so their values add.
struct ArcKayles<'a> {
    board: &'a Graph,
    budget: &'a Budget,
    known: FxHashMap<u64, Form>,
}

fn ends(edge: Edge) -> u64 {
    1 << edge.from | 1 << edge.to
}

impl ArcKayles<'_> {
    /// `sites` has a bit for each site that is left.
    fn value(&mut self, sites: u64) -> Form {
        let board = self.board;
        let left = || board.edges().map(ends).filter(|edge| edge & !sites == 0);
        let Some(mut part) = left().next() else { return Form::nimber(0) };
        while let Some(edge) = left().find(|edge| edge & part != 0 && edge & !part != 0) {
            part |= edge;
        }
        self.connected(part).add(self.value(sites & !part), self.budget).unwrap()
    }

    fn connected(&mut self, sites: u64) -> Form {
        if let Some(&known) = self.known.get(&sites) {
            return known;
        }
        let board = self.board;
        let [blue, red] = ["red", "blue"].map(|opponent| {
            let own = (0..).zip(board.edges()).filter(|&(number, _)| board.edge_tag(number) != Some(opponent));
            let taken = own.map(|(_, edge)| ends(edge)).filter(|edge| edge & !sites == 0);
            taken.map(|edge| self.value(sites & !edge)).collect::<Vec<_>>()
        });
        let form = Form::with_options(&blue, &red, self.budget).unwrap();
        self.known.insert(sites, form);
        form
    }
}

#[test]
#[ignore = "takes half a minute"]
fn arc_kayles() {
    let value = |rules: &Rules| {
        let board = rules.board().unwrap();
        ArcKayles { board, budget: rules.budget(), known: FxHashMap::default() }.value((1 << board.order()) - 1)
    };
    assert!(confirm("`cargo test direct::arc_kayles -- --ignored`", Some(value)) >= 2);
}
