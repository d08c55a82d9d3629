//! The baseline for every speed ratio: solvers written by hand for one game each, with bitboards and prefetching.
//! One thread, and no symmetry but the mirror in the search of Connect Four.
//! The benchmark compiles it with `rustc -O -C target-cpu=native`.

mod connect_four;
mod label;
mod layered;
mod search;
mod solitaire;
mod table;
mod teeko;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let number = |text: &str| text.parse().expect("a size is a whole number");
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["connect-four", columns, rows] => connect_four::solve(number(columns), number(rows)),
        ["english-solitaire"] => solitaire::solve(),
        ["teeko", rows] => teeko::solve(number(rows)),
        ["search", ref game @ ..] => search::answer_lines(game),
        _ => eprintln!("usage: yardstick connect-four COLUMNS ROWS | english-solitaire | teeko ROWS | search GAME"),
    }
}
