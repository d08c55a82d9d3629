//! Work stops with exit code 3 short of every limit on memory.

use super::Desk;

/// It takes about 5 GB, so with 8 it is not refused by its estimate.
const LARGE: &str = "connect-four positions --set columns=5 --set rows=6 --threads 2";

#[test]
fn a_ulimit_is_a_limit_and_no_crash() {
    let desk = Desk::new(&[]);
    for limit in ["-d 200000", "-v 400000"] {
        desk.assert_ends(&format!("ulimit {limit}; \"$T\" eval {LARGE}"), 3, "memory");
        desk.assert_ends(&format!("ulimit {limit}; \"$T\" eval {LARGE} --memory 8G"), 3, "ulimit");
        let small = desk.run(&format!("ulimit {limit}; \"$T\" eval tic-tac-toe positions --threads 2"));
        assert_eq!(String::from_utf8_lossy(&small.stdout), "5478\n");
    }
    desk.assert_ends("ulimit -d 20000; \"$T\" calc 1", 3, "ulimit -d");
}

#[test]
fn making_a_large_graph_keeps_to_the_limit() {
    let desk = Desk::new(&[]);
    desk.assert_ends("ulimit -d 160000; \"$T\" calc 'size(complete(4400))' --threads 2", 3, "memory");
}

/// The matrix alone is 75 MB.
#[test]
fn exporting_a_graph_keeps_to_the_limit() {
    let desk = Desk::new(&[("old.g6", "old")]);
    desk.assert_ends("\"$T\" export nim 'path(30000)' -o old.g6 --memory 60M", 3, "memory");
    assert_eq!(desk.read("old.g6"), "old");
    assert_eq!(desk.names(), ["old.g6"]);
}

/// The file is larger than the process may be, so it cannot have been held whole.
#[test]
fn a_graph_is_written_as_it_goes() {
    let [a, b] = ["a", "b"].map(|letter| letter.repeat(2000));
    let graph = format!("traced([[@{a}, @{b}] for i in 1..20000])");
    let desk = Desk::new(&[]);
    desk.assert_ends(&format!("ulimit -d 140000; \"$T\" export nim '{graph}' -o out.dot --threads 1"), 0, "");
    assert!(desk.0.path().join("out.dot").metadata().unwrap().len() > 80_000_000);
}
