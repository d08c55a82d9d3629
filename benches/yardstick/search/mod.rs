//! Forward searches, each written for one game, with no opening book or pattern database.
//!
//! Reads one position a line in torere's notation, and prints one answer a line: the `outcome`, the `margin` or the
//! `distance`. A tab ends the position and a header is skipped. The table is kept from one position to the next, and
//! the number of nodes goes to standard error.

mod connect_four;
mod fifteen;
mod othello;

use std::io::BufRead;

use self::connect_four::Four;
use self::fifteen::Fifteen;
use self::othello::Othello;

fn prefetch(cell: &u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<3>(std::ptr::from_ref::<u64>(cell).cast());
    }
}

/// A bijection, so that a slot number and the remaining bits identify a key exactly.
fn mix(key: u64) -> u64 {
    let x = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (x ^ x >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let i = set.trailing_zeros();
            set &= set - 1;
            i as usize
        })
    })
}

/// The cells of a two-player position in reading order, and the mover's letter.
fn cells(line: &str, len: usize) -> (Vec<u8>, u8) {
    let (board, mover) = line.split_once(' ').expect("a board and a mover");
    let cells: Vec<u8> = board.bytes().filter(|&c| c != b'/').collect();
    assert_eq!(cells.len(), len, "the number of cells");
    (cells, mover.as_bytes()[0])
}

trait Searcher {
    fn answer(&mut self, line: &str) -> String;
    fn nodes(&self) -> u64;
}

pub fn answer_lines(args: &[&str]) {
    let mut searcher: Box<dyn Searcher> = match *args {
        ["connect-four", columns, rows] => {
            let columns = columns.parse().expect("a number of columns");
            match rows {
                "3" => Box::new(Four::<3>::new(columns)),
                "4" => Box::new(Four::<4>::new(columns)),
                "5" => Box::new(Four::<5>::new(columns)),
                "6" => Box::new(Four::<6>::new(columns)),
                "7" => Box::new(Four::<7>::new(columns)),
                "8" => Box::new(Four::<8>::new(columns)),
                _ => panic!("3 to 8 rows"),
            }
        }
        ["othello"] => Box::new(Othello::new()),
        ["fifteen"] => Box::new(Fifteen::new()),
        _ => {
            eprintln!("usage: yardstick search connect-four COLUMNS ROWS | othello | fifteen");
            std::process::exit(2)
        }
    };
    for line in std::io::stdin().lock().lines() {
        let line = line.expect("text");
        let position = line.split('\t').next().unwrap().trim();
        if !position.is_empty() && position != "position" {
            println!("{}", searcher.answer(position));
        }
    }
    eprintln!("{} nodes", searcher.nodes());
}
