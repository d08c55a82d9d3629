//! `--tables` and `verify`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::layers::files_under;
use crate::run::{Run, project, torere};

/// Its 3,945,711 positions are Tromp's count.
const FIVE_BY_FOUR: &str = "connect-four --set columns=5 --set rows=4";

struct Tables(TempDir);

impl Tables {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    /// Arguments are cut at spaces, and `~` stands for a space within one.
    fn args(&self, line: &str) -> Vec<String> {
        words(line).into_iter().chain(["--tables".into(), self.path().display().to_string()]).collect()
    }

    fn run(&self, line: &str) -> Run {
        torere(self.args(line))
    }

    fn spawn(&self, line: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_torere"));
        command.args(self.args(line)).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        files_under(self.path().to_str().unwrap())
    }

    /// The files of finished steps, with the times at which they were written.
    fn steps(&self) -> BTreeMap<PathBuf, SystemTime> {
        let is_step = |path: &PathBuf| path.extension().is_some_and(|extension| extension != "partial");
        self.files()
            .into_iter()
            .filter(is_step)
            .map(|path| (path.clone(), path.metadata().unwrap().modified().unwrap()))
            .collect()
    }

    fn games(&self) -> usize {
        fs::read_dir(self.path()).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count()
    }

    fn results(&self, game: &str) -> u64 {
        self.run(&format!("verify {game} --json")).json()["results"].as_u64().unwrap()
    }
}

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(|word| word.replace('~', " ")).collect()
}

#[test]
fn commands_print_the_same_with_tables_and_solve_nothing_twice() {
    let tables = Tables::new();
    for line in [
        "solve three-mens-morris",
        "solve kalah --set pits=2 --json",
        "solve sliding-puzzle",
        "solve mu-torere --all",
        "solve connect-four --set rows=3 --after a1,b1",
        "eval three-mens-morris --variant achi positions moves count(outcome~==~drawn~for~each~position)",
        "eval three-mens-morris count(any(outcome~==~lost~for~each~option)~for~each~position) max(depth~for~each~position)",
        "compare three-mens-morris flying",
        "table connect-four outcome positions --set rows=2 --for columns~in~2..4",
    ] {
        let expected = torere(words(line)).stdout();
        assert_eq!(tables.run(line).stdout(), expected, "{line}");
        let steps = tables.steps();
        assert_eq!(tables.run(line).stdout(), expected, "{line}");
        assert_eq!(tables.steps(), steps, "{line}");
    }
    assert_eq!(tables.results("three-mens-morris --variant achi"), 5716);
    assert_eq!(
        tables.results("connect-four --set rows=2 --set columns=4").to_string() + "\n",
        torere(words("eval connect-four positions --set rows=2")).stdout()
    );
}

/// The folder in `tests/data/tables` was written by the first release of the format, and is never made again.
#[test]
fn tables_of_format_1_are_read() {
    let tables = Tables::new();
    let saved = project("tests/data/tables/format-1");
    for file in files_under("tests/data/tables/format-1") {
        let copy = tables.path().join(file.strip_prefix(&saved).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    let steps = tables.steps();
    // Those of `raid` count twice, with their margins. `slide` has a listing, and its sectors have 2 * 6! / 2^3.
    for (name, results, asked) in [
        ("raid", 2 * 51, "[distance,margin]"),
        ("slide", 90 + 180, "distance"),
        ("stack", 2773, "distance"),
        ("wide", 16, "distance"),
    ] {
        let game = project(&format!("tests/data/tables/{name}.game")).display().to_string().replace(' ', "~");
        assert_eq!(tables.results(&game), results, "{name}");
        let line = format!("eval {game} positions [{asked}~for~each~position]");
        assert_eq!(tables.run(&line).stdout(), torere(words(&line)).stdout(), "{name}");
    }
    assert_eq!(tables.steps(), steps);
}

#[test]
fn tables_outlive_every_change_but_one_of_meaning() {
    let rules = "game \"Walk\"\nplayers impartial\nparam far = 2\nparam unused = 1\nlet roads = load(\"roads.csv\")
        state at: 0..9 = 0\nlet next = at + far\nmove hop { require next <= order(roads) * 2; at = next }\n";
    let roads = "source,target\na,b\nb,c\n";
    let tables = Tables::new();
    let run = |rules: &str, roads: &str, more: &str| {
        let run = tables
            .run(format!("eval walk.game distance {more}").trim())
            .file("walk.game", rules)
            .file("roads.csv", roads);
        (run.stdout().trim().parse::<usize>().unwrap(), tables.games())
    };
    // Hops of two go from 0 to 6, which is twice the number of places.
    assert_eq!(run(rules, roads, ""), (3, 1));
    let steps = tables.steps();
    let relaid = rules
        .replace("Walk", "Stroll")
        .replace("let next", "# A comment.\n\nlet spare = 1\nlet   next")
        .replace("next", "then_at");
    assert_eq!(
        run(
            &(relaid + "expect outcome == won\nmeasure half = at / 2"),
            "Source;Target\r\na;b\r\nb;c\r\n",
            "--set unused=5"
        ),
        (3, 1)
    );
    assert_eq!(tables.steps(), steps);
    assert_eq!(run(rules, roads, "--set far=3"), (2, 2));
    assert_eq!(run(rules, roads, "--rule lose~when~at~==~2"), (1, 3));
    assert_eq!(run(rules, &format!("{roads}c,d\n"), ""), (4, 4));
    assert_eq!(run(&rules.replace("<=", "<"), roads, ""), (2, 5));
    assert_eq!(run(&rules.replace("= 0\n", "= 4\n"), roads, ""), (1, 5));
    let chosen = rules.replace("order(roads)", "order(load([\"roads.csv\"][at~*~0]))").replace('~', " ");
    let refusal = tables.run("eval walk.game outcome").file("walk.game", chosen).file("roads.csv", roads).exits(2);
    assert!(refusal.stderr.contains("choose a file during play"), "{}", refusal.stderr);
}

#[test]
fn a_killed_run_goes_on_and_two_runs_share_a_folder() {
    let tables = Tables::new();
    let line = format!("eval {FIVE_BY_FOUR} positions outcome");
    for wanted in [14, 28] {
        let mut child = tables.spawn(&line);
        while tables.steps().len() < wanted && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        tables.run(&format!("verify {FIVE_BY_FOUR}")).exits(0);
    }
    let finished = tables.steps();
    for child in [tables.spawn(&line), tables.spawn(&line)] {
        assert_eq!(child.wait_with_output().unwrap().stdout, b"3945711\ndrawn\n");
    }
    let steps = tables.steps();
    assert!(finished.iter().all(|(path, written)| steps[path] == *written), "a finished step was done again");
    assert_eq!(steps.len() + 3, tables.files().len(), "there is more than a marker, a lock and a manifest");
    assert_eq!(tables.results(FIVE_BY_FOUR), 3_945_711);
}

/// Gives the contents of each file, by its name within the folder.
fn made_with(options: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let tables = Tables::new();
    let line = format!("eval {FIVE_BY_FOUR} count(outcome~in~[won,lost,drawn]~for~each~position) {options}");
    assert_eq!(tables.run(&line).stdout(), "3945711\n");
    tables
        .files()
        .into_iter()
        .map(|path| (path.strip_prefix(tables.path()).unwrap().into(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn the_files_do_not_depend_on_threads_or_memory() {
    assert!(made_with("--threads 1 --memory 36M") == made_with("--threads 3"));
}

#[test]
fn damage_is_named_and_mended() {
    let tables = Tables::new();
    let line = "eval tic-tac-toe outcome --after b2,a2";
    assert!(tables.run("verify tic-tac-toe").exits(2).stderr.contains("holds no tables"));
    assert_eq!(tables.run(line).stdout(), "won\n");
    assert!(tables.run("verify three-mens-morris").exits(2).stderr.contains("holds no tables"));
    let file = tables.files().into_iter().find(|path| path.ends_with("00002.outcomes")).unwrap();
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, [&bytes[..20], &[!bytes[20]], &bytes[21..]].concat()).unwrap();
    assert!(tables.run("verify tic-tac-toe").exits(1).stdout.contains("00002.outcomes` is damaged"));
    assert!(unwrapped(&tables.run(line).exits(2).stderr).contains("00002.outcomes`isdamaged"));
    fs::remove_file(&file).unwrap();
    assert!(tables.run("verify tic-tac-toe").exits(1).stdout.contains("00002.outcomes` is missing"));
    let mended = tables.run(line).exits(0);
    assert!(mended.stdout == "won\n" && mended.stderr.contains("00002.outcomes` is missing"), "{}", mended.stderr);
    assert_eq!(fs::read(file).unwrap(), bytes);
}

/// A diagnostic may be broken across lines anywhere in a path.
fn unwrapped(diagnostic: &str) -> String {
    diagnostic.replace([' ', '\n', '│'], "")
}

#[test]
fn other_files_are_left_alone_and_a_later_format_is_refused() {
    let tables = Tables::new();
    tables.run("eval tic-tac-toe positions").exits(0);
    let table = tables.steps().into_keys().next().unwrap().with_file_name("");
    let others = [
        tables.path().join("notes.partial"),
        table.join("7.keys"),
        table.join("a.partial"),
        table.join("../listing-old"),
    ];
    for path in &others {
        fs::write(path, "mine").unwrap();
    }
    assert_eq!(tables.run("eval tic-tac-toe outcome").stdout(), "drawn\n");
    assert_eq!(tables.results("tic-tac-toe"), 5478);
    assert!(others.iter().all(|path| fs::read(path).unwrap() == b"mine"));
    fs::write(tables.path().join("torere-tables"), "torere tables, format 2\n").unwrap();
    let files = tables.files();
    for line in ["eval tic-tac-toe outcome", "solve nim", "verify tic-tac-toe"] {
        assert!(unwrapped(&tables.run(line).exits(2).stderr).contains("tablesofformat2"), "{line}");
    }
    assert_eq!(tables.files(), files);
    let misused = torere(words("solve nim --tables plain")).file("plain", "text").exits(2);
    assert!(misused.stderr.contains("is a file"), "{}", misused.stderr);
    assert!(torere(words("verify nim")).exits(2).stderr.contains("--tables"));
}

/// A limit on file size makes writing fail part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    let tables = Tables::new();
    let line = "eval connect-four positions outcome";
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 16; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_torere")]).args(tables.args(line));
    let output = limited.output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert!(tables.run("verify connect-four").stdout().contains("Not all are finished"));
    assert_eq!(tables.run(line).stdout(), "161029\ndrawn\n");
}

/// With three men each the game is drawn by endless play, which search alone can never prove.
#[test]
fn search_stands_on_sectors() {
    let tables = Tables::new();
    let game = "six-mens-morris --set men=3";
    let line = format!("eval {game} outcome distance --after a5,c5,a1,a3,e1,c1");
    assert_eq!(tables.run(&line).stdout(), torere(words(&line)).stdout());
    let steps = tables.steps();
    assert!(steps.keys().all(|path| path.parent().unwrap().ends_with("sectors")));
    let late = format!("eval {game} outcome distance --after a5,c5,a1,a3");
    assert_eq!(
        tables.run(&format!("{late} --method search")).stdout(),
        torere(words(&format!("{late} --method list"))).stdout()
    );
    assert_eq!(tables.run(&format!("eval {game} outcome --method search")).stdout(), "drawn\n");
    assert_eq!(tables.steps(), steps);
}
