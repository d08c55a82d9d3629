//! `torere estimate`, and listings that are refused by it.

use crate::run::{Run, torere};

fn run(line: &str) -> Run {
    torere(line.split(' '))
}

/// `positions` is Tromp's count for Connect Four, and otherwise the yardstick's.
#[track_caller]
fn assert_near(game: &str, positions: f64, factor: f64) {
    let estimate = run(&format!("estimate {game} --json")).json()["positions"].as_f64().unwrap();
    assert!((positions / factor..positions * factor).contains(&estimate), "{game}: {estimate}");
}

#[test]
fn estimates_are_near_the_known_counts() {
    assert_near("connect-four --set columns=5 --set rows=5", 69_763_700.0, 3.0);
    assert_near("teeko --set rows=4", 21_206_571.0, 3.0);
}

#[test]
#[ignore = "takes half a minute"]
fn estimates_of_larger_games_are_near_the_known_counts() {
    assert_near("connect-four --set columns=7 --set rows=6", 4_531_985_219_092.0, 10.0);
    assert_near("english-solitaire", 187_636_299.0, 3.0);
}

/// The 15-puzzle has 16!/2 positions.
#[test]
fn small_games_and_groups_are_counted_exactly() {
    for (game, positions) in [
        ("nim --set heaps=[2,3]", 12_u64),
        ("tic-tac-toe", 5478),
        ("sliding-puzzle --set on=grid(4,4)", 10_461_394_944_000),
    ] {
        let report = run(&format!("estimate {game} --json")).json();
        assert_eq!((&report["positions"], &report["basis"]), (&positions.into(), &"exact".into()));
    }
}

#[test]
fn a_listing_that_cannot_fit_is_refused_with_its_size() {
    let said = run("eval connect-four positions --set columns=7 --set rows=6 --memory 16G").exits(3).stderr;
    assert!(["trillion positions", "TB", "16.0 GB", "--at"].iter().all(|word| said.contains(word)), "{said}");
}

/// It needs about half of this limit.
#[test]
fn a_listing_that_fits_is_not_refused() {
    assert_eq!(run("eval teeko positions --set rows=4 --memory 200M").stdout(), "21206571\n");
}
