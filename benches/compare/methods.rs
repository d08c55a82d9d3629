//! The planner's choice beside each method alone, and its estimates beside known counts.

use crate::run::{attempt, header, torere};

const METHODS: [&str; 4] = ["list", "search", "sums", "groups"];

/// Sizes at which the methods differ widely. Every bundled game is also tried as it comes.
const LARGER: [&str; 18] = [
    "amazons --set columns=5 --set rows=3",
    "breakthrough --set rows=5",
    "clobber --set columns=5 --set rows=4",
    "col --set on=path(30)",
    "connect-four --set columns=5 --set rows=5",
    "dodgem --set n=4",
    "domineering --set columns=6 --set rows=5",
    "domineering --set columns=20 --set rows=2",
    "domineering --variant cram --set columns=6 --set rows=5",
    "english-solitaire",
    "hex --set n=4",
    "kalah --set pits=4 --set seeds=3",
    "kayles --set pins=60",
    "nim --set heaps=[60,61,62,63,64,65]",
    "othello --rule=board(grid(5,4))",
    "quixo --set n=4",
    "sliding-puzzle --set on=grid(5,2)",
    "teeko --set rows=4",
];

/// Tromp's counts for Connect Four, `GamesmanOne`'s for Quixo, a listing's for Kalah, and otherwise the yardstick's.
const COUNTS: [(&str, u64); 9] = [
    ("connect-four --set columns=5 --set rows=4", 3_945_711),
    ("connect-four --set columns=5 --set rows=5", 69_763_700),
    ("connect-four --set columns=5 --set rows=6", 1_044_334_437),
    ("connect-four --set columns=6 --set rows=5", 2_818_972_642),
    ("connect-four --set columns=7 --set rows=6", 4_531_985_219_092),
    ("teeko --set rows=4", 21_206_571),
    ("quixo --set n=4", 82_497_861),
    ("english-solitaire", 187_636_299),
    ("kalah --set pits=7 --set seeds=1", 21_968_977),
];

/// The automatic choice may take three times the best method, and a tenth of a second more.
pub fn choices() {
    let listed = torere(&["list", "--json"]).json();
    let bundled = listed["games"].as_array().expect("`games` is a list");
    let small = bundled.iter().filter(|game| game["large"] == false).filter_map(|game| game["name"].as_str());
    header(&["game", "automatic", "best method", "its time", "of the time allowed"]);
    let mut worst: f64 = 0.0;
    for game in small.chain(LARGER) {
        let name = game.split(' ').next().unwrap_or_default();
        let is_puzzle = bundled.iter().any(|entry| entry["name"] == name && entry["kind"] == "puzzle");
        let query = if is_puzzle { "solvable" } else { "outcome" };
        let asked: Vec<&str> = ["eval"].into_iter().chain(game.split(' ')).chain([query]).collect();
        let automatic = torere(&asked);
        // A method that is slower than the automatic choice cannot count against it.
        let limit = format!("{:.2}", 1.5 * automatic.seconds + 0.05);
        let forced =
            |method| Some((method, attempt(&[&asked[..], &["--method", method, "--time-limit", &limit]].concat())?));
        let runs: Vec<_> = METHODS.into_iter().filter_map(forced).collect();
        for (method, run) in &runs {
            assert_eq!(run.output, automatic.output, "{game} by {method}");
        }
        let times = runs.iter().map(|(method, run)| (*method, run.seconds));
        let (best, seconds) = times.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(("none in time", automatic.seconds));
        let share = automatic.seconds / (3.0 * seconds + 0.1);
        worst = worst.max(share);
        println!("| `{game}` | {:.2} s | {best} | {seconds:.2} s | {share:.2} |", automatic.seconds);
    }
    println!("\nAt worst the automatic choice takes {worst:.2} of the time allowed.");
}

pub fn estimates() {
    header(&["game", "positions", "estimate", "ratio", "time"]);
    for (game, positions) in COUNTS {
        let run = torere(&["estimate", "--json"].into_iter().chain(game.split(' ')).collect::<Vec<_>>());
        let estimate = run.count("positions");
        let ratio = estimate as f64 / positions as f64;
        println!("| `{game}` | {positions} | {estimate} | {ratio:.2} | {:.1} s |", run.seconds);
    }
}
